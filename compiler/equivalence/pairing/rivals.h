// The two versions of one function, in the form in which the checker gets them.
#pragma once

#include "compiler/equivalence/pairing/units.h"

namespace xcc::equivalence {

struct Rivals {
  const Units* units = nullptr;
  ir::Module module;  // the units' symbols and the new locals, with no bodies
  Both<ir::Function> versions;
  std::set<SymbolId> shared_locals;

  const Symbol& symbol(SymbolId id) const { return module.symbols[id]; }
  bool is_shared(SymbolId id) const {
    return units->shared.contains(id) || shared_locals.contains(id);
  }
};

// Inlines what it can, except calls of the functions in `kept`.
Rivals make_rivals(const Units& units, SymbolId function, const std::set<SymbolId>& kept);

}  // namespace xcc::equivalence
