// What each function of a module may read and write, its callees included.
#pragma once

#include <map>

#include "verifier/state/memory.h"

namespace xcc::verifier {

class Summaries {
 public:
  Summaries() = default;
  Summaries(const ir::Module& module, std::function<bool(uint16_t)> holds_no_object);

  // A function that we cannot see, or none, may touch everything.
  const Footprint& reads(SymbolId function) const;
  const Footprint& writes(SymbolId function) const;

  // Whether a call of `callee`, or with none a call through a pointer, can come back to `caller`.
  bool can_reenter(SymbolId caller, SymbolId callee) const;
  bool is_recursive(SymbolId function) const;

 private:
  struct Summary {
    Footprint reads, writes;
    std::set<SymbolId> callers;
  };

  void add_body(const ir::Module& module, const ir::Function& fn);
  void add_assembly(const ir::Module& module, const ir::Function& fn, const ir::Inst& block,
                    const IdVector<ir::ValueId, SymbolId>& objects);
  bool misses_objects(const ir::Function& fn, const ir::Inst& access) const;

  std::function<bool(uint16_t)> holds_no_object_;
  std::map<SymbolId, Summary> summaries_;
  std::set<SymbolId> exposed_, calling_pointers_;
};

}  // namespace xcc::verifier
