// The natural loops of a function. A cycle that can be entered at two blocks is not one.
#pragma once

#include <vector>

#include "semantics/ir/cfg.h"

namespace xcc {

using LoopId = Id<struct LoopTag>;

struct EdgeId {
  ir::BlockId from;
  uint32_t index;  // in the block's terminator
};

struct Loop {
  ir::BlockId header;
  std::vector<ir::BlockId> blocks;   // in reverse postorder, with those of inner loops
  std::vector<ir::BlockId> latches;  // the blocks that jump back, one for each edge
  std::vector<EdgeId> entries;       // the other edges into the header
  LoopId parent;
  unsigned depth = 1;
  bool is_innermost = true;
};

// Outer loops come before the loops that they hold.
class Loops {
 public:
  Loops(const ir::Function& fn, const ir::Cfg& cfg);

  IdRange<LoopId> ids() const { return loops_.ids(); }
  bool empty() const { return loops_.empty(); }
  const Loop& operator[](LoopId id) const { return loops_[id]; }

  // The innermost loop that holds the block, if any.
  LoopId loop_of(ir::BlockId block) const {
    return innermost_.contains(block) ? innermost_[block] : LoopId{};
  }
  unsigned depth(ir::BlockId block) const {
    return loop_of(block) ? loops_[loop_of(block)].depth : 0;
  }
  bool is_header(ir::BlockId block) const {
    return loop_of(block) && loops_[loop_of(block)].header == block;
  }
  bool contains(LoopId loop, ir::BlockId block) const;

 private:
  IdVector<LoopId, Loop> loops_;
  IdVector<ir::BlockId, LoopId> innermost_;
};

}  // namespace xcc
