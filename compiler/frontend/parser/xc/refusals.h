// Messages for what the xc language has and xcc lacks, and for spellings that C and xc read apart.
#pragma once

#include "compiler/frontend/lexer/token.h"

namespace xcc::c {

// Reports all that shows in the tokens alone, and ends the unit if there is any.
void refuse_unsupported_xc(std::span<const Token> tokens, Diagnostics& diagnostics);

// Fails if this undeclared name means something in xc.
void refuse_xc_name(const Token& name, Diagnostics& diagnostics);

[[noreturn]] void refuse_tuple(Location where, Diagnostics& diagnostics);
[[noreturn]] void refuse_auto(Location where, Diagnostics& diagnostics);

}  // namespace xcc::c
