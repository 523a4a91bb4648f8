// Turns a sum of scaled values back into code.
#pragma once

#include <span>

#include "compiler/analysis/sum.h"
#include "compiler/passes/editor.h"

namespace xcc {

// Adds up terms in their order, and then a constant. Values are cut or zero-extended to the type.
inline ir::ValueId emit_sum(Editor& editor, std::span<const Term> terms, uint64_t constant,
                            ir::Type type) {
  ir::ValueId total;
  for (const auto& [value, scale] : terms) {
    const bool subtracts = total && (scale >> (type.width - 1) & 1) != 0;
    const ir::ValueId factor = editor.fn().constant(type, subtracts ? -scale : scale);
    ir::ValueId term = editor.resize(editor.resolve(value), type);
    if (editor.fn().known(factor) != 1) term = editor.emit(ir::Op::mul, type, {term, factor});
    total = total ? editor.emit(subtracts ? ir::Op::sub : ir::Op::add, type, {total, term}) : term;
  }
  const ir::ValueId rest = editor.fn().constant(type, constant);
  if (!total) return rest;
  return editor.fn().known(rest) == 0 ? total : editor.emit(ir::Op::add, type, {total, rest});
}

}  // namespace xcc
