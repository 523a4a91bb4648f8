// The expressions of #if.
#pragma once

#include "compiler/frontend/preprocessor/macros.h"

namespace xcc::c {

// The value of the expanded expression of an #if, which closes with an end token.
uint64_t evaluate_condition(Tokens tokens, const MacroExpander& macros, Diagnostics& diagnostics);

}  // namespace xcc::c
