// The shape of a function, as far as the rules of SSA need it.
#pragma once

#include <vector>

#include "semantics/ir/ir.h"

namespace xcc::ir {

// The blocks that the entry reaches. Each comes before its successors, but for back edges.
std::vector<BlockId> reverse_postorder(const Function& fn);

// A snapshot: it does not follow later changes to the function.
class Cfg {
 public:
  explicit Cfg(const Function& fn);

  const std::vector<BlockId>& order() const { return order_; }
  bool is_reachable(BlockId block) const {
    return nodes_.contains(block) && nodes_[block].leave != 0;
  }
  // The place of a reachable block in `order`.
  uint32_t rank(BlockId block) const { return nodes_[block].rank; }
  // One entry for each edge.
  const std::vector<BlockId>& predecessors(BlockId block) const {
    return nodes_[block].predecessors;
  }
  // The nearest block that strictly dominates this one; none for the entry.
  BlockId dominator(BlockId block) const { return nodes_[block].dominator; }
  const std::vector<BlockId>& dominated(BlockId block) const { return nodes_[block].dominated; }
  // A block dominates itself.
  bool dominates(BlockId above, BlockId below) const {
    return nodes_[above].enter <= nodes_[below].enter && nodes_[below].leave <= nodes_[above].leave;
  }
  // None for a constant, and for a value that no reachable block lists.
  BlockId block_of(ValueId value) const {
    return homes_.contains(value) ? homes_[value] : BlockId{};
  }
  // Whether the value is defined once the block's parameters are, on every path to the block.
  bool is_available(const Function& fn, ValueId value, BlockId block) const;

 private:
  struct Node {
    std::vector<BlockId> predecessors, dominated;
    BlockId dominator;
    uint32_t rank = 0, enter = 0, leave = 0;
  };

  void find_dominators();
  void number_dominator_tree();

  std::vector<BlockId> order_;
  IdVector<BlockId, Node> nodes_;
  IdVector<ValueId, BlockId> homes_;
};

}  // namespace xcc::ir
