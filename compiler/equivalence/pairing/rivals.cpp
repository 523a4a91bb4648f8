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
using Bodies = std::map<SymbolId, Function>;

bool is_recursive(const Bodies& bodies, SymbolId function) {
  std::set<SymbolId> seen;
  for (std::vector<SymbolId> open{function}; !open.empty();) {
    const Function& fn = bodies.at(open.back());
    open.pop_back();
    for (const Inst& inst : fn.values) {
      if (inst.op == Op::call && bodies.contains(inst.symbol) && seen.insert(inst.symbol).second)
        open.push_back(inst.symbol);
    }
  }
  return seen.contains(function);
}

Function expanded(Module& module, const Bodies& bodies, Function fn,
                  const std::set<SymbolId>& kept) {
  constexpr size_t kMostValues = 20'000;
  for (compact(fn);; compact(fn)) {
    std::vector<witness::Inlining> inlinings;
    size_t size = fn.values.size();
    for (const ValueId id : fn.values.ids()) {
      const auto body = bodies.find(fn[id].symbol);
      if (fn[id].op != Op::call || body == bodies.end() || kept.contains(body->first)) continue;
      const Function& callee = body->second;
      if (size + callee.values.size() > kMostValues || is_recursive(bodies, callee.symbol) ||
          !intricate_locals(module.symbols, callee).empty())
        continue;
      size += callee.values.size();
      module.functions.insert(*body);
      inlinings.push_back({id});
      for (const SymbolId local : callee.locals)
        inlinings.back().locals.push_back(module.symbols.add(module.symbols[local]));
    }
    if (inlinings.empty()) return fn;
    fn = verifier::expand_calls(module, std::move(fn), inlinings);
    module.functions.clear();
  }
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

Rivals make_rivals(const Units& units, SymbolId function, const std::set<SymbolId>& kept) {
  Rivals rivals{&units, units.common};
  for (const size_t side : kSides) {
    const Bodies& bodies = units.bodies[side];
    rivals.versions[side] = expanded(rivals.module, bodies, bodies.at(function), kept);
  }
  share_locals(rivals);
  return rivals;
}

}  // namespace xcc::equivalence
