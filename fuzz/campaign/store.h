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

// What a run has to save.
struct Records {
  std::vector<uint32_t> seeds;
  Tallies tallies;  // each count is the whole of the run's so far
  std::vector<Finding> examples;
  CyclesByProgram cycles;
};

// All of this throws InputError. A plan is known by its description.
class Store {
 public:
  enum class If : uint8_t { missing_fail, missing_create };
  explicit Store(std::string folder, If rule = If::missing_fail);

  // Each in one transaction. An example that is kept is also written to the folder, as files.
  void absorb(const std::string& plan, const std::string& run, const Records& records);
  void absorb(Store& other);

  // The queries within it see the same results, although a run goes on.
  void read(const std::function<void()>& queries) { database_.read(queries); }

  uint64_t first_missing_from(uint64_t seed, std::string_view plan);
  uint64_t count_seeds(SeedRange within, std::string_view plan);
  std::map<std::string, uint64_t> count_seeds_by_plan();
  uint64_t count_distinct_seeds();

  std::vector<std::string> topics();
  // Summed over the runs.
  Counts totals(const std::string& topic);
  // By cause: the shortest reduced one, or else the shortest.
  std::map<std::string, Finding> best_examples();
  CyclesByProgram cycles();

 private:
  void for_each_example(const std::function<void(Finding)>& take);
  void add_seeds(std::string_view plan, int64_t first, int64_t last);
  void add_count(std::string_view run, std::string_view topic, std::string_view name,
                 int64_t count);
  void add_example(const Finding& example);
  void add_cycles(const CyclesByProgram& cycles);

  std::string folder_;
  Database database_;
};

// Into the first campaign, which is made if it is missing.
void merge_campaigns(const std::string& folder, const std::vector<std::string>& others);

}  // namespace xcc::fuzz
