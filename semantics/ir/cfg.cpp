#include "semantics/ir/cfg.h"

#include <algorithm>
#include <ranges>

namespace xcc::ir {

std::vector<BlockId> reverse_postorder(const Function& fn) {
  std::vector<BlockId> order;
  IdVector<BlockId, bool> seen(fn.blocks.size());
  std::vector<std::pair<BlockId, size_t>> stack{{kEntry, 0}};
  seen[kEntry] = true;
  while (!stack.empty()) {
    auto& [block, taken] = stack.back();
    const auto& edges = fn[block].terminator.edges;
    if (taken == edges.size()) {
      order.push_back(block);
      stack.pop_back();
      continue;
    }
    // Last edge first, so that the reversed order follows the edges as they are written.
    const BlockId next = edges[edges.size() - ++taken].target;
    if (!seen[next]) {
      seen[next] = true;
      stack.emplace_back(next, 0);
    }
  }
  std::ranges::reverse(order);
  return order;
}

Cfg::Cfg(const Function& fn)
    : order_(reverse_postorder(fn)), nodes_(fn.blocks.size()), homes_(fn.values.size()) {
  uint32_t rank = 0;
  for (const BlockId block : order_) {
    nodes_[block].rank = rank++;
    for (const Edge& edge : fn[block].terminator.edges)
      nodes_[edge.target].predecessors.push_back(block);
    for (const ValueId value : fn[block].parameters) homes_[value] = block;
    for (const ValueId value : fn[block].insts) homes_[value] = block;
  }
  find_dominators();
  number_dominator_tree();
}

// Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm".
void Cfg::find_dominators() {
  const auto meet = [&](BlockId a, BlockId b) {
    while (a != b) {
      BlockId& later = rank(a) > rank(b) ? a : b;
      later = dominator(later);
    }
    return a;
  };
  for (bool changed = true; changed;) {
    changed = false;
    for (const BlockId block : order_) {
      if (block == kEntry) continue;
      BlockId found;
      // Deepest first, so that the end of a long else-if chain is climbed only once.
      for (const BlockId from : std::views::reverse(predecessors(block))) {
        if (from == kEntry || dominator(from)) found = found ? meet(found, from) : from;
      }
      changed |= std::exchange(nodes_[block].dominator, found) != found;
    }
  }
}

void Cfg::number_dominator_tree() {
  for (const BlockId block : order_) {
    if (block != kEntry) nodes_[dominator(block)].dominated.push_back(block);
  }
  uint32_t clock = 0;
  for (std::vector<BlockId> stack{kEntry}; !stack.empty();) {
    Node& node = nodes_[stack.back()];
    if (node.enter == 0) {
      node.enter = ++clock;
      stack.insert(stack.end(), node.dominated.begin(), node.dominated.end());
    } else {
      node.leave = ++clock;
      stack.pop_back();
    }
  }
}

bool Cfg::is_available(const Function& fn, ValueId value, BlockId block) const {
  if (is_constant(fn[value].op)) return true;
  const BlockId home = block_of(value);
  if (home == block) return fn[value].op == Op::parameter;
  return home && dominates(home, block);
}

}  // namespace xcc::ir
