// Finds the code that must stay as it is, and cuts the rest into pieces with one way in.
#pragma once

#include "compiler/peep/reading/listing.h"

namespace xcc::peep {

// Statements that follow one another, and can all change. Only its start is an entry.
struct Piece {
  size_t begin = 0, end = 0;
  bool may_grow = false;  // no branch leaves it or passes over it
};

// Fills in what Statement leaves to the survey.
void survey(Listing& listing);

std::vector<Piece> find_pieces(const Listing& listing);

// The statements of its segment that the expression of a use may point into, first and last.
class Reach {
 public:
  explicit Reach(const Listing& listing);
  std::pair<size_t, size_t> of(const Use& use) const;

 private:
  const Listing& listing_;
  std::vector<int64_t> offsets_;  // lower bounds, within each segment
};

}  // namespace xcc::peep
