// Runs the processor fast for as long as nothing else has to happen.
#pragma once

#include <optional>
#include <span>

#include "sim/machine/machine.h"

namespace xcc::sim {

// What makes an address special. Each has a set of these.
enum Mark : uint8_t {
  kTrapped = 1,   // the computer looks at an instruction here before it runs
  kObserved = 2,  // and so does the observer
  kWatchedRead = 4,
  kWatchedWrite = 8,
  kRom = 16,
};

struct WatchedWrite {
  uint16_t instruction = 0;
  Access access;
};

// Stops before a trapped, observed or undocumented instruction or a BRK, once `limit` cycles have
// passed, or after an instruction whose last cycle is a watched write, which it gives. It takes no
// interrupts, and does not look for watched reads.
std::optional<WatchedWrite> sprint(Machine& machine, std::span<const uint8_t> marks,
                                   uint64_t limit);

}  // namespace xcc::sim
