#include "verifier/image/graph.h"

#include <ranges>
#include <utility>

namespace xcc::verifier {

// Appends the nodes that the root leads to and that are not yet seen, in postorder.
static void explore(const Graph& graph, size_t root, std::vector<bool>& is_seen,
                    std::vector<size_t>& order) {
  std::vector<std::pair<size_t, size_t>> path;  // a node, and how many of its edges are done
  const auto enter = [&](size_t node) {
    if (!is_seen[node]) path.emplace_back(node, 0);
    is_seen[node] = true;
  };
  for (enter(root); !path.empty();) {
    auto& [node, done] = path.back();
    if (done < graph[node].size()) {
      enter(graph[node][done++]);
    } else {
      order.push_back(node);
      path.pop_back();
    }
  }
}

Graph reversed(const Graph& graph) {
  Graph result(graph.size());
  for (size_t node = 0; node < graph.size(); ++node) {
    for (const size_t next : graph[node]) result[next].push_back(node);
  }
  return result;
}

// Kosaraju's algorithm.
std::vector<std::vector<size_t>> components(const Graph& graph) {
  const Graph backward = reversed(graph);
  std::vector<bool> is_seen(graph.size());
  std::vector<size_t> order;
  for (size_t node = 0; node < graph.size(); ++node) explore(backward, node, is_seen, order);
  is_seen.assign(graph.size(), false);
  std::vector<std::vector<size_t>> result;
  for (const size_t node : std::views::reverse(order)) {
    if (!is_seen[node]) explore(graph, node, is_seen, result.emplace_back());
  }
  return result;
}

}  // namespace xcc::verifier
