// A campaign's records, summed over its runs.
#pragma once

#include "fuzz/campaign/store.h"

namespace xcc::fuzz {

// The findings that have one cause.
struct Bug {
  std::string cause;
  int64_t cases = 0;
  Finding example;  // the shortest
};

struct Status {
  explicit Status(const Records& records);

  int64_t count(const std::string& topic, const std::string& name) const;
  int64_t total(const std::string& topic) const;
  const std::map<std::string, int64_t>& counts(const std::string& topic) const;
  size_t bugs_of(Finding::Kind kind) const;
  // The processor time of each phase. The last, "harness", is what the others leave over.
  std::vector<std::pair<std::string, double>> seconds() const;
  double programs_per_core_hour() const;

  uint64_t seeds_done = 0;
  Tallies tallies;
  std::vector<Bug> bugs;  // the worst kind first
};

// The reduced program, if there is one.
const std::string& shortest_program(const Finding& example);

std::string describe(const Status& status);
std::string write_json(const Status& status);

}  // namespace xcc::fuzz
