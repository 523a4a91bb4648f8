// #embed and its parameters.
#pragma once

#include "compiler/frontend/preprocessor/macros.h"

namespace xcc::c {

// What #embed gives for a file with these bytes. The parameters close with an end token.
Tokens embedded_tokens(std::string_view bytes, Tokens parameters, Location where,
                       const MacroExpander& macros, Diagnostics& diagnostics);

}  // namespace xcc::c
