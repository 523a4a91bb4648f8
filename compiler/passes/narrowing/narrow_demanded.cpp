// Computes only the low bytes of a value if nothing depends on the others, through loops too.
//
//     %sum = add i16 %a, %b              %low = add i8 (low of %a), (low of %b)
//     %low = extract i8 %sum       =>
//
// Sound because the low bits of these operations depend only on the low bits of their operands;
// the witness relates just those. Runs early, to undo C's promotions, and again after addresses
// have been cut down to a byte index.
#include "compiler/analysis/demand.h"
#include "compiler/passes/narrowing/narrowing.h"
#include "compiler/passes/narrowing/passes.h"

namespace xcc {

using namespace ir;

static ValueId narrowed(Editor& editor, const Inst& inst, unsigned width) {
  const Type type = Type::integer(width);
  const ValueId operand = inst.operands[0];
  if (inst.op == Op::sext) return editor.resize(editor.resize(operand, type, Op::sext), inst.type);
  if (inst.op == Op::extract)
    return editor.resize(editor.emit(Op::extract, type, {operand}, inst.imm), inst.type);
  if (keeps_low_bits(inst.op)) return compute_narrow(editor, inst.op, inst, width);
  if (!is_shift(inst.op)) return {};
  const unsigned needed = operand_demand(editor.fn(), inst, width, 0);
  if (needed == inst.type.width) return {};
  if (editor.fn().known(inst.operands[1]) >= needed) return editor.fn().constant(inst.type, 0);
  return compute_narrow(editor, inst.op == Op::shl ? Op::shl : Op::lshr, inst, needed);
}

PassResult narrow_demanded(const Function& fn, PassContext& context) {
  Editor editor(fn, context);
  const auto demanded = demanded_widths(fn, editor.cfg());
  editor.rewrite_all([&](ValueId id) {
    if (!is_pure(fn[id].op) || fn[id].type.is_pointer || demanded[id] >= fn[id].type.width)
      return ValueId{};
    editor.relate_low_bits(id, demanded[id]);
    return narrowed(editor, Inst(editor.fn()[id]), demanded[id]);
  });
  narrow_parameters(editor, [&](ValueId id) {
    if (demanded[id] < fn[id].type.width) editor.relate_low_bits(id, demanded[id]);
    return demanded[id];
  });
  return editor.finish();
}

}  // namespace xcc
