// The two versions of one function, in the form in which the checker gets them.
#pragma once

#include "compiler/equivalence/pairing/units.h"

namespace xcc::equivalence {

struct Rivals {
  const Units* units = nullptr;
  ir::Module& module;  // the units' own, with the new locals
  Both<ir::Function> versions;
  std::set<SymbolId> shared_locals;

  const Symbol& symbol(SymbolId id) const { return module.symbols[id]; }
  bool is_shared(SymbolId id) const {
    return units->shared.contains(id) || shared_locals.contains(id);
  }
};

// Makes the rivals, inlining what it can, except calls of the functions in `kept`. A copy of the
// symbols for each function would take quadratic time, so this adds to the units' own, and puts
// them back as it ends. Only one can exist at a time.
class Contest {
 public:
  Contest(Units& units, SymbolId function, const std::set<SymbolId>& kept);
  Contest(const Contest&) = delete;
  ~Contest();

  Rivals rivals;

 private:
  size_t symbol_count_;
  std::vector<SymbolId> private_locals_;
};

}  // namespace xcc::equivalence
