// The debugger's commands, which have gdb's names and abbreviations.
#pragma once

#include <functional>

#include "sim/debug/source_map.h"
#include "sim/machine/computer.h"

namespace xcc::sim {

struct Console {
  std::function<std::optional<std::string>()> read_command;  // nothing at the end of the input
  std::function<bool()> wants_stop = [] { return false; };   // asked while the program runs
  std::FILE* errors = stderr;
};

// Answers go to `settings.output`, with the program's own. Gives the latest run's end, if it had
// one or was failing.
std::optional<Outcome> run_debugger(const Image& image, const Settings& settings,
                                    const SourceMap& map, const Console& console);

}  // namespace xcc::sim
