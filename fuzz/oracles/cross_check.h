// Holds each build of a program to what the IR interpreter does, and that to what avr-gcc makes.
// Where the interpreter cannot run it, the builds are held to what -O0 does on the simulator.
#pragma once

#include "compiler/pipeline/options.h"
#include "fuzz/oracles/judgement.h"

namespace xcc::fuzz {

// Past this, a limit on cycles that follows from it would overflow.
inline constexpr int64_t kMostInterpreterSteps = 1'000'000'000'000;

struct Limits {
  uint64_t steps = 100'000'000;  // of the interpreter; past them, a program does not finish
  unsigned seconds = 60;         // for each build; past them, the compiler hangs
  Level lowest_validated = Level::O0;
};

// Works in a process of its own, so a crash or a hang of the compiler is a finding like any other.
// It stops at the first finding that is worse than slowness. `baseline` has cycles saved earlier.
// Throws InputError if the checks themselves cannot work, as on a full disk.
Judgement cross_check(const Case& program, const Limits& limits = {}, const Cycles& baseline = {});

}  // namespace xcc::fuzz
