// What a campaign does with one seed.
#pragma once

#include "fuzz/triage/reduce.h"

namespace xcc::fuzz {

// A level's cycles are counted as a percentage of those at -O0, rounded up to a multiple of this.
inline constexpr int kPercentStep = 5;

struct Plan {
  // The seeds take them in turn.
  std::vector<std::string> generators{"c",      "csmith", "c",  "xc", "c",
                                      "csmith", "c",      "xc", "ir", "mir"};
  // One round of the generators in so many gets the check. With 0, none does.
  unsigned validate_every = 0, avr_every = 0;
  // Nearly every generated program ends well before this many steps, or never.
  Limits limits{.steps = 300'000};
  Flags loads;                             // of passes, for every build
  std::map<std::string, Cycles> baseline;  // by the digest of the program
};

// A seed that is done under one plan is checked again under a plan that is described otherwise.
std::string describe(const Plan& plan);

std::optional<Case> case_of(const Plan& plan, uint32_t seed);

// Generates, checks and triages.
Judgement judge_seed(const Plan& plan, uint32_t seed);

// The example with its reduced program, or with none if it cannot be reduced.
Finding reduce_example(Finding example, const Plan& plan, const Reduction& reduction);

}  // namespace xcc::fuzz
