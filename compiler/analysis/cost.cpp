#include "compiler/analysis/cost.h"

#include <algorithm>
#include <bit>

#include "semantics/ir/cfg.h"

namespace xcc {

using namespace ir;

static bool only_renames_bytes(Op op) {
  return op == Op::zext || op == Op::extract || op == Op::concat || op == Op::to_int ||
         op == Op::to_ptr;
}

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
  if (only_renames_bytes(inst.op)) return 0;
  if (inst.op == Op::inline_asm) return 10;
  return bytes == 1 ? 1 : 2 * bytes;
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

unsigned estimated_cycles(const Function& fn, const Inst& inst) {
  const unsigned bytes =
      is_comparison(inst.op) ? fn[inst.operands[0]].type.bytes() : inst.type.bytes();
  // A byte stays in A, and a word goes through memory.
  const unsigned sum = bytes == 1 ? 4 : 8 * bytes, shift = 5 * bytes - 3;
  const auto constant = fn.known(inst.operands.back());
  if (only_renames_bytes(inst.op)) return 0;
  if (is_division(inst.op)) return (constant ? 40 : 150) * bytes * bytes;
  if (is_shift(inst.op))
    return constant ? shift * std::min<unsigned>(*constant % 8, 10 - *constant % 8) : 30 * bytes;
  switch (inst.op) {
    case Op::mul:
      if (!constant || *constant == 0) return 60 * bytes * bytes;
      return shift * (std::bit_width(*constant) - 1) +
             sum * std::min(std::popcount(*constant) - 1, 4);
    case Op::and_:
    case Op::or_:
    case Op::xor_:
      return 6 * bytes - 3;
    case Op::sext:
      return 8;
    case Op::select:
      return 4;
    default:
      return is_comparison(inst.op) ? 2 * bytes : sum;
  }
}

}  // namespace xcc
