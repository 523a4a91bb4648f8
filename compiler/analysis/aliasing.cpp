#include "compiler/analysis/aliasing.h"

#include "compiler/analysis/operations.h"
#include "semantics/ir/check.h"

namespace xcc {

using namespace ir;

static bool share_a_start(const Location& a, const Location& b) {
  return a.object == b.object && a.base == b.base && a.index == b.index;
}

static unsigned distance(const Location& from, const Location& to) {
  return static_cast<uint16_t>(to.offset - from.offset);
}

bool Location::covers(const Location& other) const {
  return share_a_start(*this, other) && distance(*this, other) + other.size <= size;
}

Aliasing::Aliasing(const Module& module, const ModuleEffects& effects, const Function& fn,
                   const Cfg& cfg)
    : symbols_(module.symbols), effects_(effects), fn_(fn), objects_(pointer_objects(fn, cfg)) {}

Location Aliasing::location(const Inst& access) const {
  ValueId base = access.pointer();
  uint64_t offset = access.imm;
  // Simplification leaves at most one constant step, and it is the outermost.
  if (fn_[base].op == Op::ptr_add && fn_.known(fn_[base].operands[1])) {
    offset += fn_[fn_[base].operands[1]].imm;
    base = fn_[base].operands[0];
  }
  if (fn_[base].op == Op::address) offset += fn_[std::exchange(base, {})].imm;
  return {objects_[access.pointer()], base, access.index(), static_cast<uint16_t>(offset),
          fn_.access_type(access).bytes()};
}

bool Aliasing::may_overlap(const Location& a, const Location& b) const {
  if (share_a_start(a, b)) return distance(a, b) < a.size || distance(b, a) < b.size;
  if (a.object && b.object) return a.object == b.object;
  const SymbolId known = a.object ? a.object : b.object;
  return !known || symbols_[known].is_exposed;
}

bool Aliasing::may_read(const Inst& inst, const Location& where) const {
  if (inst.op == Op::load) return may_overlap(location(inst), where);
  return is_opaque(inst.op) && effects_.of(inst).reads.may_include(symbols_, where.object);
}

bool Aliasing::may_write(const Inst& inst, const Location& where) const {
  if (inst.op == Op::store) return may_overlap(location(inst), where);
  return is_opaque(inst.op) && effects_.of(inst).writes.may_include(symbols_, where.object);
}

}  // namespace xcc
