#pragma once

#include "semantics/ir/ir.h"

namespace xcc {

// Whether the operation is pure, and defined whatever its variable operands hold.
inline bool is_always_defined(const ir::Function& fn, const ir::Inst& inst) {
  if (inst.op == ir::Op::mul) return inst.imm == 0;
  if (!is_division(inst.op) && !is_shift(inst.op)) return is_pure(inst.op);
  const auto right = fn.known(inst.operands[1]);
  return right && (is_division(inst.op) ? *right != 0 : *right < inst.type.width);
}

}  // namespace xcc
