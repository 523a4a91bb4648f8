// Guesses of how often code runs, from its loops and from what its branches test.
#pragma once

#include <vector>

#include "compiler/analysis/loops.h"

namespace xcc {

// How many trips a loop is taken to make.
inline constexpr double kAssumedTrips = 8;

// For one run of the function.
class Frequencies {
 public:
  Frequencies(const ir::Function& fn, const ir::Cfg& cfg, const Loops& loops);

  double of(ir::BlockId block) const { return blocks_[block]; }
  double of_edge(ir::BlockId from, size_t edge) const { return edges_[from][edge]; }

 private:
  IdVector<ir::BlockId, double> blocks_;
  IdVector<ir::BlockId, std::vector<double>> edges_;
};

}  // namespace xcc
