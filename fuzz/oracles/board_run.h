// Runs a program among scripted devices and interrupts. What it does there depends on its speed,
// so two builds are compared only in what comes out of them.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "fuzz/oracles/case.h"
#include "sim/machine/computer.h"

namespace xcc::fuzz {

// Whether it is one of the simulator's, written as --NAME=VALUE.
bool is_run_flag(const std::string& flag);

// What those among the flags ask for. Throws UsageError.
sim::Settings run_settings_of(const Flags& flags);

struct BoardRun {
  sim::Outcome outcome;
  std::map<uint16_t, std::string> writes;  // the bytes that each device got, in order

  bool has_exited() const { return outcome.end == sim::Outcome::End::exited; }
  bool shows_nothing() const { return !has_exited() && outcome.output.empty() && writes.empty(); }
};

BoardRun run_on_board(const Image& image, const sim::Settings& settings);

// If `expected` was stopped before its end, `actual` need only begin as it does.
std::optional<std::string> find_difference(const BoardRun& expected, const BoardRun& actual);

}  // namespace xcc::fuzz
