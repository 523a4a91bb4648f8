// Runs the processor fast for as long as nothing else has to happen.
#pragma once

#include <functional>
#include <optional>
#include <span>

#include "sim/machine/machine.h"

namespace xcc::sim {

// What makes an address special. Each has a set of these. The computer traps and watches, and a
// debugger or the like observes.
enum Mark : uint8_t {
  kTrapped = 1,  // this and the next are for an instruction, before it runs
  kObserved = 2,
  kWatchedRead = 4,
  kWatchedWrite = 8,
  kObservedRead = 16,
  kObservedWrite = 32,
  kRom = 64,
};

inline constexpr uint8_t kNoticedRead = kWatchedRead | kObservedRead,
                         kNoticedWrite = kWatchedWrite | kObservedWrite;

struct Course {
  std::span<const uint8_t> marks;
  uint64_t limit = 0;  // no instruction begins from this cycle on
  // Called at the end of the cycle of a marked access. Gives true to stop after that instruction.
  std::function<bool(Access, uint16_t instruction)> notice;

  // Any of these costs about two fifths of the speed.
  bool notices_reads = false;
  bool stops_after_jumps = false;  // and after calls, returns and all else that can raise S
  uint64_t* cycles_by_address = nullptr;
};

struct Executed {
  uint16_t address = 0;
  cpu::Op op = cpu::Op::nop;
};

// A sprint takes no interrupts, so it leaves to the caller whatever could let one in.
constexpr bool needs_a_step(cpu::Opcode opcode) {
  using enum cpu::Op;
  const cpu::Op op = opcode.op;
  return !opcode.is_documented || op == brk || op == cli || op == plp || op == rti;
}

// Stops before an instruction that is trapped or observed, or needs a step. Gives the last one that
// it has run, if any.
std::optional<Executed> sprint(Machine& machine, const Course& course);

}  // namespace xcc::sim
