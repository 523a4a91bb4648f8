// Which accesses may touch the same bytes.
#pragma once

#include "compiler/analysis/effects.h"
#include "semantics/ir/cfg.h"

namespace xcc {

// The bytes from base + index + offset. With no base, the offset counts from the object's start.
struct Location {
  SymbolId object;  // if it is known
  ir::ValueId base, index;
  uint16_t offset = 0;
  unsigned size = 0;

  bool is_fixed() const { return !base && !index; }
  // Whether every byte of `other` is surely one of these.
  bool covers(const Location& other) const;
  auto operator<=>(const Location&) const = default;
};

class Aliasing {
 public:
  Aliasing(const ir::Module& module, const ModuleEffects& effects, const ir::Function& fn,
           const ir::Cfg& cfg);

  // Of a load or a store.
  Location location(const ir::Inst& access) const;

  bool may_read(const ir::Inst& inst, const Location& where) const;
  bool may_write(const ir::Inst& inst, const Location& where) const;

 private:
  bool may_overlap(const Location& a, const Location& b) const;

  const SymbolTable& symbols_;
  const ModuleEffects& effects_;
  const ir::Function& fn_;
  IdVector<ir::ValueId, SymbolId> objects_;
};

}  // namespace xcc
