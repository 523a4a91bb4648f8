// What xcc-peep, and xcc-opt --check on assembly, do with their arguments.
#pragma once

#include "compiler/peep/optimise.h"

namespace xcc::peep {

struct Command {
  std::string input, output = "-";
  Settings settings;
  bool rewrites = true, lists_patterns = false;

  bool removes_unused = false;
  std::vector<std::string> roots, programs;  // either takes the place of the exports
  std::string split_folder;
};

ExitStatus run(const Command& command);

// xcc-opt --check. Throws InputError unless the second path is that of assembly too.
ExitStatus check(const std::string& before, const std::string& after, const Dialect& dialect);

}  // namespace xcc::peep
