// Turns byte-split IR into machine code. docs/internals/backend.md describes how.
#pragma once

#include <map>
#include <set>

#include "compiler/link/target.h"
#include "compiler/pipeline/options.h"
#include "semantics/image/interrupts.h"
#include "semantics/witness/witness.h"

namespace xcc {

struct Selection {
  mir::Program program;
  // For each function of the IR. Recorded only when `Options::validation` is on.
  std::map<SymbolId, witness::Witness> witnesses;
};

// The module must have been through `byte_passes()`.
// The functions in `plain` are selected as at -O0, whatever the level. Recursion leaves the
// handlers their stack.
Selection select_program(const ir::Module& module, const Target& target, const Options& options,
                         const std::set<SymbolId>& plain = {}, const HandlerStacks& handlers = {});

}  // namespace xcc
