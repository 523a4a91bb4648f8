// Calls are expanded by the checker's own definition of a call. That gives a callee's locals the
// caller's lifetime, which could hide a fault of the second version. So only callees whose locals
// are plain variables, set before they are read, are expanded.
#include "compiler/equivalence/pairing/rivals.h"

#include <algorithm>

#include "compiler/equivalence/pairing/slots.h"
#include "verifier/module/inlining.h"

namespace xcc::equivalence {
namespace {

using namespace ir;

Function expanded(Module& module, const Units& units, size_t side, SymbolId function,
                  const std::set<SymbolId>& kept) {
  constexpr size_t kMostValues = 20'000, kDeepest = 12;
  Function fn = units.bodies[side].at(function);
  compact(fn);
  for (size_t depth = 0; depth < kDeepest; ++depth) {
    std::vector<witness::Inlining> inlinings;
    size_t size = fn.values.size();
    for (const ValueId id : fn.values.ids()) {
      const SymbolId symbol = fn[id].symbol;
      if (fn[id].op != Op::call || !units.expandable[side].contains(symbol) ||
          kept.contains(symbol))
        continue;
      const Function& callee = units.bodies[side].at(symbol);
      if (callee.kind != Function::Kind::ordinary || size + callee.values.size() > kMostValues)
        continue;
      size += callee.values.size();
      module.functions.try_emplace(symbol, callee);
      inlinings.push_back({id});
      for (const SymbolId local : callee.locals)
        inlinings.back().locals.push_back(module.symbols.add(module.symbols[local]));
    }
    if (inlinings.empty()) break;
    fn = verifier::expand_calls(module, std::move(fn), inlinings);
    module.functions.clear();
    compact(fn);
  }
  return fn;
}

void share(Rivals& rivals, SymbolId old_local, SymbolId new_local) {
  Function& after = rivals.versions[kAfter];
  std::ranges::replace(after.locals, new_local, old_local);
  for (Inst& inst : after.values) {
    if (inst.symbol == new_local) inst.symbol = old_local;
  }
  rivals.module.symbols[old_local].is_exposed |= rivals.symbol(new_local).is_exposed;
  rivals.shared_locals.insert(old_local);
}

// Relations speak of slots only, so arrays and the like have to be the same objects on both sides.
void share_locals(Rivals& rivals) {
  auto& [before, after] = rivals.versions;
  const auto old_ones = intricate_locals(rivals.module.symbols, before),
             new_ones = intricate_locals(rivals.module.symbols, after);
  for (const bool by_name : {true, false}) {
    for (const SymbolId now : std::vector(after.locals)) {
      const auto old = std::ranges::find_if(before.locals, [&](SymbolId id) {
        const Symbol &a = rivals.symbol(id), &b = rivals.symbol(now);
        const int intricate = int{old_ones.contains(id)} + int{new_ones.contains(now)};
        return !rivals.is_shared(id) && !rivals.is_shared(now) && a.size == b.size &&
               (by_name ? intricate > 0 && a.name == b.name : intricate == 2);
      });
      if (old != before.locals.end()) share(rivals, *old, now);
    }
  }
  compact(after);
  // The checker wants both sides to have a local whose address gets away, even if one never uses
  // it.
  for (const size_t side : kSides) {
    for (const SymbolId local : rivals.versions[side].locals) {
      if (rivals.symbol(local).is_exposed && rivals.shared_locals.insert(local).second)
        rivals.versions[1 - side].locals.push_back(local);
    }
  }
}

}  // namespace

Contest::Contest(Units& units, SymbolId function, const std::set<SymbolId>& kept)
    : rivals{&units, units.common}, symbol_count_(units.common.symbols.size()) {
  for (const SymbolId local : units.bodies[kBefore].at(function).locals) {
    if (!rivals.symbol(local).is_exposed) private_locals_.push_back(local);
  }
  for (const size_t side : kSides)
    rivals.versions[side] = expanded(rivals.module, units, side, function, kept);
  share_locals(rivals);
}

Contest::~Contest() {
  rivals.module.functions.clear();
  rivals.module.symbols.resize(symbol_count_);
  for (const SymbolId local : private_locals_) rivals.module.symbols[local].is_exposed = false;
}

}  // namespace xcc::equivalence
