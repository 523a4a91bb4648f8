// Counts by topic and name, such as ["skipped"]["does not fit"]. They add up over a campaign.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "fuzz/support/process.h"

namespace xcc::fuzz {

using Counts = std::map<std::string, int64_t>;
using Tallies = std::map<std::string, Counts>;

namespace topic {
inline constexpr const char *kOutcomes = "outcomes", *kSkipped = "skipped", *kCauses = "causes",
                            *kGenerators = "generators", *kOracles = "oracles",
                            *kMicroseconds = "microseconds";
// Its names are periods, each a first second and a length.
inline constexpr const char* kThroughput = "throughput";
// By pass: the programs that it changed, and its steps that were proved or not.
inline constexpr const char *kFired = "fired", *kProved = "proved", *kUnproved = "not proved";
// After these comes a generator's name; a level's.
inline constexpr const char *kFiredIn = "fired in ", *kPercentOfUnoptimised = "percent of -O0 at ";
}  // namespace topic

// Names among the outcomes, the oracles and the microseconds.
inline constexpr const char *kAgreed = "agreed", *kWithFindings = "with findings", *kAvr = "AVR",
                            *kWholeRun = "all";

// A level's cycles are counted as a percentage of those at -O0, rounded up to a multiple of this.
inline constexpr int kPercentStep = 5;

// Does the work, and adds its processor time to a phase.
template <class Work>
auto timed(Tallies& tallies, const std::string& phase, Work work) {
  struct Stopwatch {
    ~Stopwatch() { total += microseconds_used() - start; }
    int64_t& total;
    int64_t start = microseconds_used();
  } const stopwatch{tallies[topic::kMicroseconds][phase]};
  return work();
}

}  // namespace xcc::fuzz
