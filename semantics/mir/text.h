// The text form of machine code, described in docs/internals/machine-code.md. Parsing what `print`
// wrote gives the same program.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "semantics/mir/mir.h"

namespace xcc::mir {

inline constexpr unsigned kTextVersion = 1;

// In the order of Register.
inline constexpr auto kRegisterNames =
    std::to_array<std::string_view>({"a", "x", "y", "c", "z", "n", "v"});

std::string print(const Program& program);
std::string print(const Program& program, const Function& fn);

// Throws InputError, with the file, line and column.
Program parse(std::string_view text, const std::string& file);

}  // namespace xcc::mir
