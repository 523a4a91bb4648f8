// Runs a linked program, and compares what it did with what the IR interpreter says it must do.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "semantics/ir/interpreter.h"
#include "sim/machine/atari.h"

namespace xcc::fuzz {

struct MachineRun {
  sim::Outcome outcome;
  std::vector<sim::Access> trace;  // the operand cycles of the volatile instructions
};

MachineRun run_on_machine(const Image& image, uint64_t max_cycles);

// The first difference in the way of ending, the volatile accesses, the output or the status.
// `symbols` are those of the module that was interpreted.
std::optional<std::string> find_difference(const ir::Execution& expected,
                                           const SymbolTable& symbols, const MachineRun& actual,
                                           const Image& image);

}  // namespace xcc::fuzz
