// `xcc-fuzz mutate`.
#pragma once

#include <optional>

#include "fuzz/campaign/seeds.h"
#include "fuzz/mutation/mutation.h"
#include "semantics/support/error.h"

namespace xcc::fuzz {

struct MutationCommand {
  std::vector<std::string> paths;
  std::optional<SeedRange> csmith_seeds;
  MutationPlan plan;
  std::string folder;  // gets hole-N.right and hole-N.mutant for each hole
};

// Prints the table.
ExitStatus run_mutation(const MutationCommand& command);

}  // namespace xcc::fuzz
