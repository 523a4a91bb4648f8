// Shrinks a failing program, and keeps its fault while it keeps undefined behaviour out.
#pragma once

#include "fuzz/oracles/cross_check.h"

namespace xcc::fuzz {

struct Reduction {
  unsigned seconds = 300;  // for C-Vise; with 0, only whole statements are deleted
  unsigned jobs = 1;
};

// The smallest case that was found for a finding that has been through triage. Throws InputError
// if C-Vise is wanted and is missing or fails, or for a refusal, which nothing would keep valid.
Case reduce(const Case& program, const Finding& finding, const Reduction& reduction, Limits limits);

// Such as "a.reduced.c: wrong code in sink, in 12 lines".
std::string describe_reduction(const std::string& path, const Finding& finding,
                               const std::string& text);

// C-Vise's test: whether a file has the fault that `reduce` has described in the folder.
bool has_same_fault(const std::string& folder, const std::string& candidate);

}  // namespace xcc::fuzz
