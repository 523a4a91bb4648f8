// Multiplies, and divides without a sign, by powers of two with a shift or a mask.
//
//     a[i]     ; of ints: i * 2     =>     i << 1
//
// Sound because each form is equal for every operand. It is the part of reduce-strength that always
// saves bytes too, and without it -O2 would call a routine to index an array. Runs after that pass,
// which leaves it nothing at -O3.
#include <algorithm>
#include <bit>

#include "compiler/passes/arithmetic/constant_arithmetic.h"
#include "compiler/passes/arithmetic/passes.h"

namespace xcc {

using namespace ir;

PassResult reduce_powers(const Function& fn, PassContext& context) {
  const auto is_wanted = [&](const Inst& inst) {
    return (inst.op == Op::mul || inst.op == Op::udiv || inst.op == Op::urem) && inst.type != kI1 &&
           std::has_single_bit(fn.known(inst.operands[1]).value_or(0));
  };
  if (std::ranges::none_of(fn.values, is_wanted)) return std::nullopt;
  Editor editor(fn, context);
  editor.rewrite_all([&](ValueId id) {
    const Inst& inst = fn[id];
    if (!is_wanted(inst)) return ValueId{};
    return emit_by_power(editor, inst.op, editor.resolve(inst.operands[0]),
                         fn[inst.operands[1]].imm);
  });
  return editor.finish();
}

}  // namespace xcc
