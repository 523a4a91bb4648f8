// `xcc-fuzz triage` and `xcc-fuzz reduce`.
#pragma once

#include "fuzz/triage/reduce.h"

namespace xcc::fuzz {

struct TriageCommand {
  std::string path;
  Flags flags;
  Limits limits;
  bool is_for_git_bisect = false;
};

// These give the exit status.
int run_triage(const TriageCommand& command);

struct ReduceCommand {
  TriageCommand input;
  Reduction reduction;
  std::string folder;      // of a campaign, if the input has no path
  std::string output;      // a path
  std::string regression;  // a name in fixtures/regressions
};

int run_reduce(const ReduceCommand& command);

}  // namespace xcc::fuzz
