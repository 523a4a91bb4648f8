// Gives seeds to worker processes, and records each result as it comes.
#pragma once

#include <functional>
#include <ostream>
#include <string>

#include "fuzz/campaign/seeds.h"
#include "fuzz/oracles/judgement.h"

namespace xcc::fuzz {

struct Campaign {
  std::string folder;
  std::optional<SeedRange> seeds;  // without them, it only reduces
  std::string plan;                // seeds that are done under it are left out
  unsigned jobs = 1;
  bool is_on_terminal = false;  // whether the progress line can be rewritten in place
  unsigned seconds_to_wait_for_disk = 0;
  // These run in the workers. The second is optional, and gets an example of each bug.
  std::function<Judgement(uint32_t seed)> judge;
  std::function<Finding(const Finding& example)> reduce;
  // Once this is true, the seeds in hand are dropped and no more are taken.
  std::function<bool()> is_stopped = [] { return false; };
  bool stops_at_first_bug = false;
};

// Writes its progress to `log`, and a line for each new cause and reduced program. Throws
// InputError if the folder is in use, or if the disk stays full.
void run_campaign(const Campaign& campaign, std::ostream& log);

}  // namespace xcc::fuzz
