// What the variables of both versions held at each block, in some random runs.
#pragma once

#include "compiler/equivalence/running/run.h"

namespace xcc::equivalence {

// An SSA value or, without one, a slot. With a `field`, it is what that pointer points to.
struct Variable {
  size_t side = kBefore;
  ir::ValueId value;
  Slot slot;
  ir::Type type;
  bool is_shared = false;         // it lies in an object that both sides have
  bool is_tested = false;         // a comparison in a loop, or on the way to one, depends on it
  bool is_signed = false;         // the code extends it by its sign
  std::optional<uint16_t> field;  // an offset
  std::vector<Bits> samples;

  bool leads_to(const Variable& other) const {
    return !field && (is_shared || side == other.side) && value == other.value &&
           slot == other.slot;
  }
};

struct BlockSamples {
  // Equal for blocks of the two versions that are entered in step with each other.
  uint64_t rhythm = 0;
  std::vector<Variable> variables;
  std::vector<size_t> visits;  // their numbers among those of all blocks, in all the runs
};

struct Samples {
  IdVector<ir::BlockId, BlockSamples> blocks;
  size_t visit_count = 0;
};

Both<Samples> take_samples(const Rivals& rivals, const Layout& layout);

}  // namespace xcc::equivalence
