// Where variables and record values lie, and how locals are initialised.
#include <algorithm>

#include "compiler/frontend/ast/static_bytes.h"
#include "compiler/frontend/lowering/function_builder.h"
#include "compiler/frontend/source/limits.h"

namespace xcc::c {

using Kind = Expr::Kind;
using Volatile = Memory::Volatile;

// With more constants than this, a large local is copied from a template.
constexpr size_t kMaxStoredConstants = 4;

ValueId FunctionBuilder::add_local(std::string_view name, uint32_t size) {
  fn_.locals.push_back(
      module_.add({.name = fmt::format("{}.{}", function_.name, name.empty() ? "temporary" : name),
                   .kind = Symbol::Kind::local,
                   .size = std::max(size, 1U),
                   .line = out_.line}));
  return fn_.address(fn_.locals.back());
}

Place FunctionBuilder::temporary(const Type* type) { return {{type}, add_local({}, type->size())}; }

Place FunctionBuilder::home_of(const Entity& entity, Location use) {
  if (!entity.is_automatic) {
    const SymbolId symbol = module_.symbol_of(entity, use);
    // A direct call does not come this way.
    if (entity.type->is_function()) module_.module.symbols[symbol].is_exposed = true;
    return {{entity.type}, fn_.address(symbol)};
  }
  ValueId& home = homes_[&entity];
  const uint32_t slack = entity.alignment - 1;
  if (entity.type->size() + slack > kMaxObjectSize) {
    module_.diagnostics.fail(use, "this local is too large: the limit is {} bytes", kMaxObjectSize);
  }
  if (!home) {
    home = add_local(entity.name, entity.type->size() + slack);
    Symbol& local = module_.module.symbols[fn_.locals.back()];
    apply(entity.placement, local);
    if (module_.describer && !entity.name.empty() && slack == 0)
      local.description = module_.describer->describe(entity, function_);
  }
  if (slack == 0) return {{entity.type}, home};
  // A frame can lie anywhere, so an aligned local finds its place within a larger one.
  const ValueId negated =
      out_.binary(ir::Op::sub, out_.constant(ir::kI16, 0), out_.coerce(home, ir::kI16));
  return {{entity.type},
          out_.binary(ir::Op::ptr_add, home, out_.with_constant(ir::Op::and_, negated, slack))};
}

Place FunctionBuilder::place(const Expr& expr) {
  switch (expr.kind) {
    case Kind::entity:
      return home_of(*expr.entity, expr.location);
    case Kind::compound_literal:
      return initialise(*expr.entity);
    case Kind::dereference:
      return pointed_to(expr[0], expr.type);
    case Kind::member:
      return place(expr[0]).at({expr.type, static_cast<uint32_t>(expr.value), expr.bits});
    case Kind::load:
      return record_value(expr);
    default:
      return {{expr.type}, value(expr)};
  }
}

// A constant step forward becomes the offset of the access.
Place FunctionBuilder::pointed_to(const Expr& pointer, const Type* type) {
  if (pointer.is(Kind::address_of)) return place(pointer[0]).at({type});
  if (pointer.is(Kind::binary) && pointer[1].is(Kind::constant) && pointer[1].value <= INT16_MAX) {
    return pointed_to(pointer[0], type).at({type, static_cast<uint32_t>(pointer[1].value)});
  }
  return {{type}, value(pointer)};
}

// A volatile record is read once, whole. Any other can be used where it lies.
Place FunctionBuilder::record_value(const Expr& expr) {
  const Place source = place(expr[0]);
  if (!source.type->holds(kVolatile)) return source;
  const Place copy = temporary(expr.type);
  memory_.copy(copy, source, Volatile::source);
  return copy;
}

// Initialises an object, which is not a volatile access.
void FunctionBuilder::put(Place destination, const Expr& source) {
  if (source.type->is_record()) return memory_.copy(destination, place(source));
  memory_.store(destination, value(source), false);
}

Place FunctionBuilder::initialise(const Entity& object) {
  const Place home = home_of(object, object.location);
  const Initialiser& items = *object.initialiser;
  const uint32_t size = object.type->size();
  if (object.type->is_scalar() && items.size() == 1) {
    memory_.store(home, value(*items[0].value), object.type->holds(kVolatile));
    return home;
  }
  if (size > Memory::kInlineBytes && items.size() > kMaxStoredConstants &&
      std::ranges::all_of(items, is_static)) {
    const SymbolId contents =
        module_.add_template(fmt::format("const.{}", function_.name), items, size);
    memory_.copy(home, {{object.type}, fn_.address(contents)});
    return home;
  }
  std::vector<bool> is_set(size);
  for (const InitialItem& item : items) {
    if (!item.part.bits) std::fill_n(is_set.begin() + item.part.offset, item.part.size(), true);
  }
  memory_.clear(home, is_set);
  for (const InitialItem& item : items) {
    if (item.value) {
      put(home.at(item.part), *item.value);
    } else {
      memory_.clear(home.at(item.part));
    }
  }
  return home;
}

}  // namespace xcc::c
