// What a campaign does with one seed.
#pragma once

#include "fuzz/triage/reduce.h"

namespace xcc::fuzz {

struct Plan {
  // The seeds take them in turn.
  std::vector<std::string> generators{"c",      "csmith", "c",  "xc", "c",
                                      "csmith", "c",      "xc", "ir", "mir"};
  // One round of the generators in so many gets the check. With 0, none does.
  unsigned validate_every = 0, avr_every = 0;
  // Nearly every generated program ends well before this many steps, or never.
  Limits limits{.steps = 300'000};
  Flags loads;  // of passes, for every build
  CyclesByProgram baseline;
};

// It names this build of xcc too. A seed that is done under one plan is checked again under a plan
// that is described otherwise.
std::string describe(const Plan& plan);

std::optional<Case> case_of(const Plan& plan, uint32_t seed);

// Generates, checks and triages.
Judgement judge_seed(const Plan& plan, uint32_t seed);

// The example with its reduced program. Throws InputError.
Finding reduce_example(Finding example, const Plan& plan, const Reduction& reduction);

}  // namespace xcc::fuzz
