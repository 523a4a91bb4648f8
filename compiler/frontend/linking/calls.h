// Calls that do not fit the function that they reach.
#pragma once

#include <span>

#include "semantics/ir/ir.h"

namespace xcc::c {

class Messages;

// Whether these values of the caller's have the types of the callee's parameters.
bool suit(const ir::Function& caller, std::span<const ir::ValueId> arguments,
          const ir::Function& callee);

// Warns of each call between a program's own functions that can lose or invent a value.
void check_calls(const ir::Module& program, Messages& messages);

// A call through a declaration that differs from the definition is undefined in C, but its IR must
// be well formed. This resizes its arguments and result, drops extra arguments, and gives 0 for
// missing ones.
void reconcile_calls(ir::Module& module);

}  // namespace xcc::c
