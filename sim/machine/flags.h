// The flags that script a run, for every tool that takes them.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "sim/machine/computer.h"

namespace xcc::sim {

struct RunFlag {
  std::string name, value_text, help;
  std::function<void(Settings&, const std::string& value)> apply;  // throws UsageError
  bool is_repeatable = false;
};

// The limit on cycles, the interrupts and the devices.
std::vector<RunFlag> run_flags();

}  // namespace xcc::sim
