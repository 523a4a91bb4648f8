// From a failing program to the guilty pass.
#pragma once

#include "fuzz/oracles/cross_check.h"

namespace xcc::fuzz {

// The case with only the builds and checks that the finding needs.
Case narrowed(Case program, const Finding& finding);

// Fills in the finding's stage, explanation and workaround.
void triage(const Case& program, Finding& finding, const Limits& limits);

}  // namespace xcc::fuzz
