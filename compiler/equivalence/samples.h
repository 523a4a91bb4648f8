// What the variables of both versions held at each block, in some random runs.
#pragma once

#include "compiler/equivalence/run.h"

namespace xcc::equivalence {

// An SSA value or, without one, a slot.
struct Variable {
  size_t side = kBefore;
  ir::ValueId value;
  Slot slot;
  ir::Type type;
  bool is_shared = false;  // it lies in an object that both sides have
  bool is_tested = false;  // a comparison in a loop, or on the way to one, depends on it
  bool is_signed = false;  // the code extends it by its sign
  std::vector<Bits> samples;
};

struct BlockSamples {
  // Equal for blocks of the two versions that are entered in step with each other.
  uint64_t rhythm = 0;
  std::vector<Variable> variables;
};

struct Samples {
  IdVector<ir::BlockId, BlockSamples> blocks;
  std::vector<ir::BlockId> visits;  // of all the runs, in order
};

Both<Samples> take_samples(const Rivals& rivals, const Layout& layout);

}  // namespace xcc::equivalence
