// The expressions of the debugger's commands.
#pragma once

#include "sim/debug/values.h"

namespace xcc::sim {

// C's operators on integers and pointers, with casts and assignment, and gdb's `$a` for a register
// and `OBJECT@N` for an array. Arithmetic has 64 bits. Throws InputError.
Value evaluate(std::string_view text, Values& values, Scope scope);

}  // namespace xcc::sim
