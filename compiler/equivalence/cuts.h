#pragma once

#include "compiler/equivalence/guesses.h"

namespace xcc::equivalence {

struct Cutting {
  bool at_joins = false;    // as well as in loops, so that the checker need not follow every path
  bool past_tests = false;  // not at a loop's header, where it may yet make no trip at all
};

// Pairs blocks of the two versions that the samples show to be entered in step.
std::vector<Guesses> guess_cuts(const Rivals& rivals, const Layout& layout,
                                const Both<Samples>& samples, Cutting cutting);

}  // namespace xcc::equivalence
