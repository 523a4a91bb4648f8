// Chooses the pairs of blocks at which a proof relates the two versions.
#pragma once

#include "compiler/equivalence/proving/guesses.h"

namespace xcc::equivalence {

struct Cutting {
  // Which block of a loop is preferred. At its header it may yet make no trip at all, and only at
  // its end has each side made all of a trip's accesses.
  enum class Place : uint8_t { header, past_header, end };
  Place place = Place::header;
  bool at_joins = false;  // as well as in loops, so that the checker need not follow every path
};

// Pairs blocks of the two versions that the samples show to be entered in step.
std::vector<Guesses> guess_cuts(const Rivals& rivals, const Layout& layout,
                                const Both<Samples>& samples, Cutting cutting);

}  // namespace xcc::equivalence
