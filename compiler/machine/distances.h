// How far apart a function's instructions are likely to end up. Only the linker knows for sure, and
// a wrong guess costs a cycle or two.
#pragma once

#include "compiler/machine/flow.h"

namespace xcc::mir {

class Distances {
 public:
  Distances(const Function& fn, const Program& program, const FlowGraph& graph);

  size_t position_of(LabelId label) const { return graph_.blocks[graph_.block_of[label]].begin; }
  int64_t between(size_t first, size_t second) const {
    return std::abs(offsets_[first] - offsets_[second]);
  }
  // How much longer a branch could get. It is negative if it is too long.
  int64_t slack(size_t from, LabelId to) const { return kReach - between(from, position_of(to)); }

  // No linker mends a far branch in the code of an assembly file.
  bool allows(size_t from, LabelId to) const { return !is_assembly_ || slack(from, to) >= 0; }

  // Books more bytes at a position, unless a near branch over it would then no longer reach.
  bool make_room(size_t position, int64_t size);

 private:
  static constexpr int64_t kReach = 120;  // with a margin for far branches on the way

  const Function& fn_;
  const FlowGraph& graph_;
  const bool is_assembly_;
  std::vector<int64_t> offsets_;
  std::vector<int64_t> growth_;  // what has been booked under each branch
};

}  // namespace xcc::mir
