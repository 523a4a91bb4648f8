// Emits products and quotients where one operand is a constant.
#pragma once

#include "compiler/passes/editor.h"

namespace xcc {

// In estimated instructions.
unsigned size_of_product(uint64_t factor, ir::Type type);
// Whether it takes hardly more than a call of the routine would.
bool is_short_product(uint64_t factor, ir::Type type);
ir::ValueId emit_product(Editor& editor, ir::ValueId x, uint64_t factor);

// A udiv or a urem.
ir::ValueId emit_division_by_power(Editor& editor, ir::Op op, ir::ValueId x, uint64_t power);

struct Division {
  ir::ValueId quotient, remainder;
};

// These are unsigned, and the divisor is no power of two.
Division emit_byte_division(Editor& editor, ir::ValueId x, uint64_t divisor);
// Of 16 bits. It is quicker if it need not give the quotient.
Division emit_table_division(Editor& editor, PassContext& context, ir::ValueId x, unsigned divisor,
                             bool needs_quotient);

}  // namespace xcc
