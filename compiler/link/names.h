// The names of what the back end and the linker add to a program, and those that users are shown.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "semantics/ir/symbol.h"

namespace xcc::linker {

inline constexpr std::string_view kStartup = "__xcc_start", kOutlinedPrefix = "__xcc_outlined_";
// Recursion's memory. A handler has its own of the first two, with its name after a dot.
inline constexpr std::string_view kFrameStack = "__xcc_frames", kFramePointer = "__xcc_frame",
                                  kSaveTablePrefix = "__xcc_saved_";
// In the name of a function's temporary, it follows that of the function.
inline constexpr char kTemporaryMark = '$';

// A symbol's name without what the compiler adds to make it unique.
std::string source_name(std::string_view name);

// With an underscore for all but letters and digits, as assemblers and emulators want.
std::string as_identifier(std::string name);

// "+3" or "-3", or nothing for 0.
std::string show_addend(int32_t addend);

// "FILE:LINE" on one line, or nothing if the line is not known.
std::string show_line(const std::vector<std::string>& files, SourceLine line);

}  // namespace xcc::linker
