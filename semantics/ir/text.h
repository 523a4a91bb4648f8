// The IR as text. docs/internals/ir.md describes the form.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "semantics/ir/ir.h"

namespace xcc::ir {

inline constexpr unsigned kTextVersion = 1;

// Values and blocks are named by their ids. A module of compact functions parses back to itself.
std::string print(const Module& module);
std::string print(const Module& module, const Function& fn);
std::string print(Type type);

// Gives a module of compact functions that obeys every rule, or throws InputError with the place.
Module parse(std::string_view text, const std::string& file);

// The words that the printer and the parser share, in the order of their enumeration.
inline constexpr auto kTerminatorNames =
    std::to_array<std::string_view>({"unreachable", "jump", "branch", "switch", "return"});

}  // namespace xcc::ir
