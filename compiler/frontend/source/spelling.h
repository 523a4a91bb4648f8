// Guesses at a name that is misspelt.
#pragma once

#include "compiler/frontend/source/diagnostics.h"

namespace xcc::c {

// Adds "did you mean" to the last message, if a known name is close to the one that was written.
void suggest(std::string_view written, const std::vector<std::string_view>& known,
             Diagnostics& diagnostics);

}  // namespace xcc::c
