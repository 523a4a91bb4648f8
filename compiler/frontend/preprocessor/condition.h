#pragma once

#include "compiler/frontend/preprocessor/macros.h"

namespace xcc::c {

// The truth of the expanded expression of an #if, which closes with an end token.
bool evaluate_condition(Tokens tokens, const MacroExpander& macros, Diagnostics& diagnostics);

}  // namespace xcc::c
