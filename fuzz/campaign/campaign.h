// Judges the programs of a range of seeds on several threads, and keeps those with findings.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <ostream>
#include <string>

#include "fuzz/oracles/cross_check.h"

namespace xcc::fuzz {

// Csmith's seeds have 32 bits. Both ends are included.
struct SeedRange {
  uint32_t first = 1;
  uint32_t last = UINT32_MAX;
};

// From "A..B", or from "A" alone. Throws UsageError.
SeedRange parse_seed_range(std::string_view text);

struct Campaign {
  SeedRange seeds;
  std::string folder;  // gets seed-N.c for each seed with findings
  unsigned jobs = 1;
  // These are called from several threads.
  std::function<std::optional<std::string>(uint64_t seed)> generate;
  std::function<Judgement(const std::string& source)> judge;
  // Once this is true, the seeds in hand are dropped and no more are taken.
  std::function<bool()> is_stopped = [] { return false; };
};

// Counts of seeds.
struct Summary {
  uint64_t agreed = 0;
  uint64_t with_findings = 0;
  std::map<std::string, uint64_t> skipped;  // by reason
};

// Writes a line to `log` for each finding, as it comes.
Summary run_campaign(const Campaign& campaign, std::ostream& log);

std::string describe(const Summary& summary);

}  // namespace xcc::fuzz
