// Depth-first order, for any graph.
#pragma once

#include <cstddef>
#include <utility>
#include <vector>

namespace xcc {

// The nodes that `root` reaches, each after its successors but for those that close a cycle. Nodes
// are numbers below `count`, and `successors` gives a reference to a vector of them.
template <class Successors>
std::vector<size_t> postorder_from(size_t root, size_t count, Successors successors) {
  std::vector<size_t> order;
  std::vector<bool> is_seen(count);
  std::vector<std::pair<size_t, size_t>> path{{root, 0}};
  is_seen[root] = true;
  while (!path.empty()) {
    auto& [node, done] = path.back();
    const std::vector<size_t>& next = successors(node);
    if (done == next.size()) {
      order.push_back(node);
      path.pop_back();
    } else if (const size_t successor = next[done++]; !is_seen[successor]) {
      is_seen[successor] = true;
      path.emplace_back(successor, 0);
    }
  }
  return order;
}

}  // namespace xcc
