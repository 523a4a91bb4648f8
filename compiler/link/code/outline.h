// Makes subroutines of the runs of instructions that a program repeats.
#pragma once

#include <map>
#include <vector>

#include "compiler/link/storage/storage.h"
#include "compiler/pipeline/pass.h"

namespace xcc::linker {

inline constexpr Pass kOutline{"outline", Level::Os, LinkerPass{},
                               "make subroutines of the code that the program repeats"};

// An entry of some function's code.
struct CodePlace {
  SymbolId function;
  size_t position = 0;
};

// For each function that was looked at, where each entry of its old code now is.
using CodeMoves = std::map<SymbolId, std::vector<CodePlace>>;

// Adds the subroutines to the program, so the survey is then out of date. `stack_bytes` is what the
// program needs of the hardware stack so far, unless recursion leaves that open.
CodeMoves outline(mir::Program& program, const Survey& survey, const Storage& storage,
                  std::optional<uint32_t> stack_bytes, uint32_t stack_limit);

}  // namespace xcc::linker
