// Warnings of code that is valid, but is seldom what its writer meant.
#pragma once

#include "compiler/frontend/ast/ast.h"
#include "compiler/frontend/source/diagnostics.h"

namespace xcc::c {

// A call of the printf or scanf family whose arguments do not fit its format.
void check_format(const Expr& call, Diagnostics& diagnostics);
// `==` or `!=` with a string's address, or with a number that a byte cannot hold.
void check_equality(const Expr& left, const Expr& right, Location where, Diagnostics& diagnostics);
// A comparison that the type of its operand makes true, as in `for (char i = 0; i < 256; ++i)`.
void check_loop_condition(const Expr& test, Diagnostics& diagnostics);
// An access by a constant index past the end of an array variable.
void check_bounds(const Expr& lvalue, Diagnostics& diagnostics);
// Fixed-width arithmetic that may have wrapped, and whose result goes to a wider type.
void check_widening(const Expr& value, const Type& wider, Diagnostics& diagnostics);
void check_returned(const Expr& value, Diagnostics& diagnostics);
void check_discarded(const Expr& value, Diagnostics& diagnostics);

}  // namespace xcc::c
