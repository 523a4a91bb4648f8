// A campaign's records, summed over its runs.
#pragma once

#include "fuzz/oracles/judgement.h"

namespace xcc::fuzz {

// The findings that have one cause.
struct Cause {
  std::string name;
  int64_t cases = 0;
  Finding example;
};

struct Status {
  // Which counts are read. Each has those before it.
  enum class Detail : uint8_t { outcomes, totals, timeline };

  // Throws InputError.
  Status(const std::string& folder, Detail detail);

  int64_t count(const std::string& topic, const std::string& name) const;
  int64_t total(const std::string& topic) const;
  const Counts& counts(const std::string& topic) const;
  size_t causes_of(Finding::Kind kind) const;
  // A seed that was checked twice makes two.
  int64_t cases() const { return total(topic::kOutcomes) + total(topic::kSkipped); }
  // The processor time of each phase. The last, "harness", is what the others leave over.
  std::vector<std::pair<std::string, double>> seconds() const;
  int64_t programs_per_core_hour() const;

  uint64_t seeds_done = 0;
  std::map<std::string, uint64_t> seeds_by_plan;
  Tallies tallies;
  std::vector<Cause> causes;  // the worst kind first
};

std::string describe(const Status& status);
std::string write_json(const Status& status);

}  // namespace xcc::fuzz
