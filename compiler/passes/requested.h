// The passes that do what the source asks for, and so run at every level.
#pragma once

#include <fmt/core.h>

#include "compiler/passes/passes.h"
#include "semantics/support/error.h"

namespace xcc {

// For a request that cannot be met.
[[noreturn]] inline void refuse_at(const ir::Module& module, SourceLine place,
                                   const std::string& problem) {
  if (place.line == 0 || place.file >= module.files.size()) throw InputError(problem);
  throw InputError(fmt::format("{}:{}: error: {}", module.files[place.file], place.line, problem));
}

FunctionPassBody inline_always;
inline constexpr Pass kInlineAlways{"inline-always", Level::O0, inline_always,
                                    "inlines the functions that are marked always_inline"};

// Throws InputError for a marked loop whose trips it cannot count.
FunctionPassBody unroll_marked;
inline constexpr Pass kUnrollMarked{"unroll-marked", Level::O0, unroll_marked,
                                    "unrolls the loops that the source marks"};

inline constexpr Pass kRequestedPasses[] = {kInlineAlways, kUnrollMarked};

}  // namespace xcc
