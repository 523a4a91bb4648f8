#pragma once

#include "semantics/ir/ir.h"

namespace xcc::c {

// A call through a declaration that differs from the definition is undefined in C, but its IR must
// be well formed. This resizes its arguments and result, drops extra ones, and makes missing ones
// 0.
void reconcile_calls(ir::Module& module);

}  // namespace xcc::c
