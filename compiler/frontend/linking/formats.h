// What a program's calls of the printf and scanf families can ask for.
#pragma once

#include <vector>

#include "compiler/frontend/options.h"
#include "semantics/ir/ir.h"

namespace xcc::c {

// The macros that runtime/include/__format.h describes, for a program whose own units are joined.
std::vector<MacroOption> describe_formats(const ir::Module& program);

}  // namespace xcc::c
