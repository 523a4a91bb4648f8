// What xcc-fuzz asks the system about its own process.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace xcc::fuzz {

// Those that this process may use, which under Slurm are not all of the machine's.
unsigned count_cores();

// The processor time of this process, and of the children that it has waited for.
int64_t microseconds_used();

// Changes whenever the program is linked from other code, although its version stays.
std::string build_digest();

// Gives a test of whether Ctrl-C or SIGTERM has come. A later one ends the process.
std::function<bool()> watch_for_stop();

}  // namespace xcc::fuzz
