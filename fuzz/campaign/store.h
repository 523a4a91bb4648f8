// What a campaign has found, in FOLDER/campaign.db.
//
// Its size does not follow the number of seeds: it holds ranges of seeds, counts, and a few
// examples of each cause. Each run of xcc-fuzz has counts of its own, which only rise. So taking in
// records is a union and a maximum, and doing it twice, after a failure or in a merge, is harmless.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "fuzz/campaign/database.h"
#include "fuzz/campaign/seeds.h"
#include "fuzz/oracles/judgement.h"

namespace xcc::fuzz {

struct Records {
  std::map<std::string, SeedSet> done;     // by the plan that they were checked under
  std::map<std::string, Tallies> tallies;  // by run
  std::vector<Finding> examples;
  std::map<std::string, Cycles> cycles;  // by the digest of the program
};

// All of this throws InputError.
class Store {
 public:
  enum class If : uint8_t { missing_fail, missing_create };
  Store(std::string folder, If rule);

  // All but the cycles, which are many.
  Records load();
  std::map<std::string, Cycles> load_cycles();

  // In one transaction. Each example that is kept is also written to the folder, as files.
  void absorb(const Records& records);

 private:
  std::map<std::string, SeedSet> load_done();
  void absorb_example(const Finding& example);

  std::string folder_;
  Database database_;
};

// Into the first campaign, which is made if it is missing.
void merge_campaigns(const std::string& folder, const std::vector<std::string>& others);

}  // namespace xcc::fuzz
