// Multiplies by small constants, and divides without a sign by powers of two, with shifts.
//
//     a[i]     ; of 3 bytes each: i * 3     =>     (i << 1) + i
//
// Sound because each form is equal for every operand. It is the part of reduce-strength that is
// about as short as the call, and without it -O2 would call a routine to index an array. Runs after
// that pass, which leaves it nothing at -O3.
#include <algorithm>
#include <bit>

#include "compiler/passes/arithmetic/constant_arithmetic.h"
#include "compiler/passes/arithmetic/passes.h"

namespace xcc {

using namespace ir;

PassResult use_shifts(const Function& fn, PassContext& context) {
  const auto is_wanted = [&](const Inst& inst) {
    if (inst.op != Op::mul && inst.op != Op::udiv && inst.op != Op::urem) return false;
    const uint64_t constant = fn.known(inst.operands[1]).value_or(0);
    if (constant == 0 || inst.type == kI1) return false;
    return inst.op == Op::mul ? is_short_product(constant, inst.type)
                              : std::has_single_bit(constant);
  };
  if (std::ranges::none_of(fn.values, is_wanted)) return std::nullopt;
  Editor editor(fn, context);
  editor.rewrite_all([&](ValueId id) {
    const Inst& inst = fn[id];
    if (!is_wanted(inst)) return ValueId{};
    const ValueId x = editor.resolve(inst.operands[0]);
    const uint64_t constant = fn[inst.operands[1]].imm;
    return inst.op == Op::mul ? emit_product(editor, x, constant)
                              : emit_division_by_power(editor, inst.op, x, constant);
  });
  return editor.finish();
}

}  // namespace xcc
