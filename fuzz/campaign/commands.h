// The subcommands of xcc-fuzz that work on a campaign. They give the exit status.
#pragma once

#include <ostream>

#include "fuzz/campaign/campaign.h"
#include "fuzz/campaign/plan.h"

namespace xcc::fuzz {

struct RunCommand {
  Campaign campaign;
  Plan plan;
  std::optional<SeedRange> seeds;  // without them, it runs until stopped
  std::string shard;
  std::string baseline;  // the folder of another campaign
  // What is not given depends on what is installed, and on whether the campaign has an end.
  std::optional<unsigned> avr_every;
  std::optional<bool> reduces;
  Reduction reduction;
};

int run_seeds(RunCommand command, std::ostream& out, std::ostream& log);

// Reduces each bug of a campaign that has no reduced example yet.
int reduce_campaign(RunCommand command, std::ostream& out, std::ostream& log);

// The file that replays a seed.
std::string generate(const Plan& plan, uint32_t seed);

}  // namespace xcc::fuzz
