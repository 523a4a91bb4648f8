#include "compiler/analysis/cost.h"

#include "semantics/ir/cfg.h"

namespace xcc {

using namespace ir;

unsigned estimated_size(const Function& fn, const Inst& inst) {
  unsigned operand_bytes = 0;
  for (const ValueId operand : inst.operands) operand_bytes += fn[operand].type.bytes();
  const unsigned bytes = inst.type.bytes();
  if (is_call(inst.op) || is_division(inst.op) || inst.op == Op::mul)
    return 1 + 2 * operand_bytes + bytes;
  if (is_comparison(inst.op)) return operand_bytes;
  if (is_access(inst.op)) {
    const unsigned per_byte = is_constant(fn[inst.pointer()].op) ? 1 : 2;
    return per_byte * fn.access_type(inst).bytes();
  }
  if (is_shift(inst.op)) {
    const auto count = fn.known(inst.operands[1]);
    return count ? bytes * (1 + *count % 8) : 4 + bytes;
  }
  switch (inst.op) {
    case Op::zext:
    case Op::extract:
    case Op::concat:
    case Op::to_int:
    case Op::to_ptr:
      return 0;
    case Op::inline_asm:
      return 10;
    default:
      return bytes == 1 ? 1 : 2 * bytes;
  }
}

unsigned estimated_size(const Function& fn, BlockId block) {
  unsigned size = fn[block].terminator.cases.size() + 1;
  for (const ValueId id : fn[block].insts) size += estimated_size(fn, fn[id]);
  return size;
}

unsigned estimated_size(const Function& fn) {
  unsigned size = 0;
  for (const BlockId block : reverse_postorder(fn)) size += estimated_size(fn, block);
  return size;
}

}  // namespace xcc
