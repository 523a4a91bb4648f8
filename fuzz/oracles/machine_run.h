// Runs a linked program, and compares what it did with what the IR interpreter says it must do.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "semantics/ir/interpreter.h"
#include "sim/machine/atari.h"

namespace xcc::fuzz {

class VolatileRecorder : public sim::Observer {
 public:
  explicit VolatileRecorder(const Image& image) {
    for (const uint16_t address : image.volatile_instructions) is_volatile_[address] = true;
  }

  void before_instruction(const sim::Machine& machine) {
    if (first_stack_pointer_ < 0) first_stack_pointer_ = machine.cpu.registers.s;
    deepest_stack = std::max(deepest_stack, first_stack_pointer_ - machine.cpu.registers.s);
    is_recording_ = is_volatile_[machine.cpu.pc] && trace.size() < kMaxTraceSize;
    if (is_recording_) trace.emplace_back();
  }

  // The operand's cycle is the last. Before the dummy write of a read-modify-write, so is its read.
  void after_cycle(sim::Access access) {
    if (!is_recording_) return;
    if (access.is_write && access.is_dummy) trace.emplace_back();
    trace.back() = access;
  }

  std::vector<sim::Access> trace;
  int deepest_stack = 0;  // in bytes, beyond what the loader has used

 private:
  // A program that has gone wrong must not fill the host's memory.
  static constexpr size_t kMaxTraceSize = size_t{1} << 24;

  std::vector<bool> is_volatile_ = std::vector<bool>(0x10000);
  bool is_recording_ = false;
  int first_stack_pointer_ = -1;
};

struct MachineRun {
  sim::Outcome outcome;
  std::vector<sim::Access> trace;  // the operand cycles of the volatile instructions
  unsigned deepest_stack = 0;
};

MachineRun run_on_machine(const Image& image, uint64_t max_cycles);

// What other builds must do, going by this run: for a program that cannot be interpreted.
ir::Execution generalise(const MachineRun& run, const SymbolTable& symbols, const Image& image);

// The first difference in the volatile accesses, the output, the way of ending or the status, or
// else a stack that went deeper than the image's bound.
// `symbols` are those of the module that was interpreted.
std::optional<std::string> find_difference(const ir::Execution& expected,
                                           const SymbolTable& symbols, const MachineRun& actual,
                                           const Image& image);

// Shows them from a little before the place where they part.
std::string describe_outputs(std::string_view expected, std::string_view actual);
std::string describe_statuses(unsigned expected, unsigned actual);

}  // namespace xcc::fuzz
