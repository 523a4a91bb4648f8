// What the two narrowing passes share. Each gives the narrow result, extended with zeros.
#pragma once

#include "compiler/passes/editor.h"

namespace xcc {

// Does a binary operation on the low bits of its operands. A shift's count stays as it is.
inline ir::ValueId compute_narrow(Editor& editor, ir::Op op, const ir::Inst& wide, unsigned width) {
  const ir::Type type = ir::Type::integer(width);
  const ir::ValueId left = editor.resize(wide.operands[0], type);
  const ir::ValueId right =
      ir::is_shift(op) ? wide.operands[1] : editor.resize(wide.operands[1], type);
  const ir::ValueId result = editor.emit(op, ir::is_comparison(op) ? ir::kI1 : type, {left, right});
  return editor.resize(result, wide.type);
}

// `width_of(parameter)` says how many low bits of each to keep.
template <class WidthOf>
void narrow_parameters(Editor& editor, WidthOf width_of) {
  for (const ir::BlockId block : editor.cfg().order()) {
    const auto& parameters = editor.source()[block].parameters;
    for (size_t i = 0; block != ir::kEntry && i < parameters.size(); ++i) {
      const ir::Type wide = editor.source()[parameters[i]].type;
      if (wide.is_pointer || editor.resolve(parameters[i]) != parameters[i]) continue;
      const ir::Type type = ir::Type::integer(width_of(parameters[i]));
      if (type.width >= wide.width) continue;
      const ir::ValueId narrow = editor.add_parameter(block, type, [&](const ir::Edge& edge, auto) {
        return editor.resize(editor.resolve(edge.arguments[i]), type);
      });
      const ir::ValueId extended = editor.ghost(ir::Op::zext, wide, {narrow});
      editor.prepend(block, extended);
      editor.replace(parameters[i], extended);
    }
  }
}

}  // namespace xcc
