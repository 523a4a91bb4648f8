// The macros of the runtime's assembly, which runtime/asm/macros.txt defines.
#pragma once

#include <string>
#include <string_view>

namespace xcc {

// A use of a macro is a line with its name and arguments. It becomes the body between the labels
// `NAME_ID` and `NAME_ID_end`, and the first has the arguments as its comment, for proof hints.
std::string expand_runtime_macros(std::string_view text);

}  // namespace xcc
