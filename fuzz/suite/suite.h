// Runs a folder of self-checking C programs. One passes if it exits with 0, and prints what
// NAME.expected or NAME.c.expected holds, where there is one.
#pragma once

#include <ostream>
#include <string>
#include <vector>

#include "compiler/frontend/options.h"
#include "compiler/pipeline/options.h"
#include "fuzz/oracles/case.h"
#include "semantics/support/error.h"

namespace xcc::fuzz {

struct Suite {
  std::string folder;
  std::string skip_list;  // by default the folder's skip.txt, if it has one
  std::vector<Level> levels{std::begin(kLevels), std::end(kLevels)};
  FrontendOptions frontend{.is_silent = true};
  Flags loads;  // of passes
  bool validate = false;
  unsigned jobs = 1;
  unsigned seconds = 60;  // for one build and its run
  uint64_t max_cycles = 1'000'000'000;
};

// Writes a line for each build that does not pass, and then the counts of each level.
ExitStatus run_suite(const Suite& suite, std::ostream& out);

}  // namespace xcc::fuzz
