// Functions that run before and after `main`.
#pragma once

#include "semantics/ir/ir.h"

namespace xcc::c {

// Defines `__run_constructors` and `__run_destructors`, each only if it has something to call.
std::vector<SymbolId> gather_constructors(ir::Module& program);

}  // namespace xcc::c
