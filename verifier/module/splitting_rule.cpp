// An object may be split if every access to it stays inside the field that its route names. Each
// byte then has one new place, and no two have the same.
#include <algorithm>

#include "semantics/ir/check.h"
#include "verifier/module/reshaping_rules.h"

namespace xcc::verifier {

using namespace ir;
using witness::Splitting;
using Routes = std::map<ValueId, Splitting::Route>;

static void check_layout(const Module& module, SymbolId id, const Splitting::Layout& layout) {
  require_private(module, id);
  const Symbol& object = module.symbols[id];
  require((object.kind == Symbol::Kind::global || object.kind == Symbol::Kind::local) &&
              !object.in_zero_page && object.alignment == 1,
          "it is no object that can be split");
  const auto& borders = layout.borders;
  require(borders.size() > 1 && borders[0] == 0 && layout.stride() <= object.size &&
              std::ranges::adjacent_find(borders, std::greater_equal{}) == borders.end(),
          "the fields do not make up a record");
  require(uint64_t{object.size} + layout.stride() <= 0x10000, "offsets in the object could wrap");
  for (const Relocation& pointer : object.relocations) {
    const uint32_t end = pointer.offset % layout.stride() + pointer.size();
    require(end <= borders[layout.field_at(pointer.offset) + 1], "a border cuts an address");
  }
}

// Appends code that is undefined unless the route is right. The proof must show that it is defined.
static void add_claims(const Module& module, const Splitting& step, Function& fn, BlockId block,
                       const Inst& access, const Splitting::Route& route) {
  const Splitting::Layout& layout = step.layouts.at(route.object);
  const unsigned bytes = fn.access_type(access).bytes();
  require(route.field < layout.borders.size() - 1 && bytes <= layout.size_of(route.field),
          "an access is larger than its field");
  require(!access.is_volatile && !access.index(), "an access is volatile or indexed");
  const auto word = [&](uint64_t bits) { return fn.constant(kI16, bits); };
  const auto make = [&](Op op, Type type, std::vector<ValueId> operands) {
    return fn.append(block, {op, type, std::move(operands)});
  };
  const auto claim = [&](Op op, ValueId left, ValueId right) {
    make(Op::udiv, kI8, {fn.constant(kI8, 0), make(Op::zext, kI8, {make(op, kI1, {left, right})})});
  };
  const ValueId field = fn.address(route.object, layout.borders[route.field] - access.imm);
  const ValueId record = make(Op::mul, kI16, {route.element, word(layout.stride())});
  const ValueId offset = make(Op::add, kI16, {record, route.within});
  claim(Op::eq, access.pointer(), make(Op::ptr_add, kPtr, {field, offset}));
  claim(Op::ult, route.element, word(layout.count(module.symbols[route.object])));
  claim(Op::ule, route.within, word(layout.size_of(route.field) - bytes));
}

static Function with_claims(const Module& module, const Splitting& step, Function fn,
                            const Routes& routes) {
  const Cfg cfg(fn);
  const auto objects = pointer_objects(fn, cfg);
  // Any other id would mean one value among the claims, and another in the new code.
  for (const auto& [access, route] : routes) {
    require(fn.values.contains(route.element) && fn.values.contains(route.within),
            "a route names no value");
  }
  size_t routed = 0;
  for (const BlockId block : cfg.order()) {
    for (const ValueId id : std::exchange(fn[block].insts, {})) {
      if (is_access(fn[id].op) && step.layouts.contains(objects[fn[id].pointer()])) {
        const auto route = routes.find(id);
        require(route != routes.end() && route->second.object == objects[fn[id].pointer()],
                "an access has no route");
        add_claims(module, step, fn, block, Inst(fn[id]), route->second);
        ++routed;
      }
      fn[block].insts.push_back(id);
    }
  }
  require(routed == routes.size(), "a route is for no access of a split object");
  return fn;
}

void check_splitting(const Module& module, const Splitting& step, const Prove& prove) {
  for (const auto& [object, layout] : step.layouts) check_layout(module, object, layout);
  for (const auto& [symbol, routes] : step.routes)
    require(step.revisions.contains(symbol), "a function has routes but no proof");
  for (const auto& [symbol, revision] : step.revisions) {
    require(module.functions.contains(symbol) && revision.function.symbol == symbol &&
                step.routes.contains(symbol),
            "a revision is of no function");
    if (const auto fault = find_fault(module, revision.function))
      throw Failure{"a revision is malformed " + *fault};
    prove(module.functions.at(symbol),
          with_claims(module, step, revision.function, step.routes.at(symbol)), revision.witness);
  }
  for (const auto& [symbol, fn] : module.functions) {
    if (!step.revisions.contains(symbol)) with_claims(module, step, fn, {});
  }
}

}  // namespace xcc::verifier
