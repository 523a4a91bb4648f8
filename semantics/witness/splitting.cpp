#include <fmt/core.h>

#include <algorithm>

#include "semantics/witness/reshaping.h"

namespace xcc::witness {

using namespace ir;

uint32_t Splitting::Layout::field_at(uint32_t offset) const {
  return std::ranges::upper_bound(borders, offset % stride()) - borders.begin() - 1;
}

// The array of one field. It is named for the field's offset, which is left out if it is 0.
static Symbol array_of(const Symbol& whole, const Splitting::Layout& layout, uint32_t field) {
  const uint32_t start = layout.borders[field], size = layout.size_of(field);
  Symbol array{.name = start == 0 ? whole.name : fmt::format("{}.at{}", whole.name, start),
               .kind = whole.kind,
               .size = layout.count(whole) * size,
               .is_constant = whole.is_constant,
               .line = whole.line,
               .prefers_zero_page = whole.prefers_zero_page,
               .unit = whole.unit,
               .is_declared_const = whole.is_declared_const};
  if (!whole.description.empty())
    array.description =
        fmt::format("{}\nsplit {} {} {}", whole.description, start, size, layout.stride());
  for (uint32_t at = 0; at < array.size; ++at) {
    const uint32_t from = at / size * layout.stride() + start + at % size;
    if (from >= whole.data.size()) break;
    array.data.push_back(whole.data[from]);
  }
  while (!array.data.empty() && array.data.back() == 0) array.data.pop_back();
  for (Relocation pointer : whole.relocations) {
    if (layout.field_at(pointer.offset) != field) continue;
    pointer.offset =
        pointer.offset / layout.stride() * size + pointer.offset % layout.stride() - start;
    array.data.resize(std::max<size_t>(array.data.size(), pointer.offset + pointer.size()));
    array.relocations.push_back(pointer);
  }
  return array;
}

namespace {

class Splitter {
 public:
  Splitter(Splitting splitting, Module& module) : step_(std::move(splitting)), module_(module) {}

  void run() {
    for (auto& [symbol, revision] : step_.revisions)
      module_.functions.at(symbol) = std::move(revision.function);
    for (const auto& [symbol, routes] : step_.routes) {
      for (const auto& [access, route] : routes) {
        if (module_.functions.at(symbol)[access].op == Op::load)
          arrays_[{route.object, route.field}] = {};
      }
    }
    for (auto& [field, array] : arrays_) {
      const auto [object, number] = field;
      array = module_.symbols.add(array_of(module_.symbols[object], step_.layouts[object], number));
    }
    for (const auto& [symbol, routes] : step_.routes) reroute(module_.functions.at(symbol), routes);
    for (const auto& [object, layout] : step_.layouts) empty(object);
  }

 private:
  void reroute(Function& fn, const std::map<ValueId, Splitting::Route>& routes) {
    for (const BlockId block : fn.blocks.ids()) {
      for (const ValueId id : std::exchange(fn[block].insts, {})) {
        const auto route = routes.find(id);
        if (route == routes.end() || reroute(fn, block, id, route->second))
          fn[block].insts.push_back(id);
      }
    }
    for (const SymbolId local : std::vector(fn.locals)) {
      for (auto at = arrays_.lower_bound({local, 0}); at != arrays_.end(); ++at) {
        if (at->first.first != local) break;
        fn.locals.push_back(at->second);
      }
    }
    compact(fn);
  }

  // False if the field has gone.
  bool reroute(Function& fn, BlockId block, ValueId access, const Splitting::Route& route) {
    const auto array = arrays_.find({route.object, route.field});
    if (array == arrays_.end()) return false;
    ValueId pointer = fn.address(array->second);
    const auto advance = [&](ValueId count, uint32_t size) {
      const SourceLine line = fn[access].line;
      if (const auto known = fn.known(count); known && fn[pointer].op == Op::address) {
        pointer = fn.address(array->second, fn[pointer].imm + *known * size);
        return;
      }
      if (size != 1)
        count =
            fn.append(block, {Op::mul, kI16, {count, fn.constant(kI16, size)}, 0, {}, false, line});
      pointer = fn.append(block, {Op::ptr_add, kPtr, {pointer, count}, 0, {}, false, line});
    };
    advance(route.element, step_.layouts[route.object].size_of(route.field));
    if (fn.known(route.within) != 0U) advance(route.within, 1);
    fn[access].operands.resize(fn[access].pointer_position());
    fn[access].operands.push_back(pointer);
    fn[access].imm = 0;
    return true;
  }

  // It stays for as long as the program compares pointers into it.
  void empty(SymbolId object) {
    Symbol& whole = module_.symbols[object];
    whole = {.name = fmt::format("{}.whole{}", whole.name, object.index),
             .kind = whole.kind,
             .size = whole.size,
             .line = whole.line,
             .unit = whole.unit};
  }

  Splitting step_;
  Module& module_;
  std::map<std::pair<SymbolId, uint32_t>, SymbolId> arrays_;  // by object and field
};

}  // namespace

void apply(Splitting splitting, Module& module) { Splitter(std::move(splitting), module).run(); }

}  // namespace xcc::witness
