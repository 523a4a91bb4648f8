// What each function may read and write, with all that it calls.
#pragma once

#include <map>
#include <set>

#include "semantics/ir/ir.h"

namespace xcc {

struct Footprint {
  std::set<SymbolId> objects;
  bool has_exposed = false;  // every exposed object, and absolute addresses
  bool has_globals = false;

  // With no object, for memory that only a pointer of unknown origin names.
  bool may_include(const SymbolTable& symbols, SymbolId object) const;
  // Whether that added anything.
  bool include(const Footprint& other);
};

struct Effects {
  Footprint reads, writes;
};

class ModuleEffects {
 public:
  // With `is_local`, nothing is known of a function that other source files can name.
  explicit ModuleEffects(const ir::Module& module, bool is_local = false);

  // Of a call or an assembly block.
  const Effects& of(const ir::Inst& inst) const;

 private:
  std::map<SymbolId, Effects> functions_;
  Effects unknown_;
};

}  // namespace xcc
