// Counts where a run spends its cycles.
#pragma once

#include "sim/debug/follower.h"

namespace xcc::sim {

struct Profile {
  Outcome outcome;
  std::string callgrind;
  std::string table;  // the costliest functions and lines, for people
};

// Inlined code counts to the function that it came from. Code that the map does not know is named
// for the address that was called.
Profile run_profiled(Computer& computer, const SourceMap& map, const std::string& command);

}  // namespace xcc::sim
