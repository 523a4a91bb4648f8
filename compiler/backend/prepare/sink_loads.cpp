// A comparison of words is a branch for each byte. A byte that is read through a pointer is loaded
// only once the bytes before it have not decided.
#include <algorithm>
#include <set>

#include "compiler/backend/prepare/prepare.h"

namespace xcc::backend {
namespace {

// The one successor that needs the variable. Blocks that the IR has are left out, since the checker
// expects each of their values to be somewhere.
BlockId only_reader(const Graph& graph, const Block& block, Var var) {
  BlockId reader;
  for (const Edge& edge : block.edges) {
    if (std::ranges::count(edge.arguments, var) != 0) return {};
    if (!graph.blocks[edge.target].is_live_in(var)) continue;
    if (reader || graph.blocks[edge.target].source) return {};
    reader = edge.target;
  }
  return reader;
}

}  // namespace

void sink_loads(Graph& graph) {
  find_liveness(graph);
  const auto predecessors = predecessors_of(graph);
  for (const BlockId id : graph.order) {
    std::vector<Node>& nodes = graph.blocks[id].nodes;
    std::set<Var> used;
    for (auto node = nodes.end(); node != nodes.begin();) {
      --node;
      if (node->has_effect() && !node->is_terminator()) break;
      graph.for_each_use(*node, [&](Var var) { used.insert(var); });
      if (node->kind != Node::Kind::load || !node->place.is_indirect() ||
          used.contains(node->result()))
        continue;
      const BlockId reader = only_reader(graph, graph.blocks[id], node->result());
      if (!reader || predecessors[reader].size() != 1) continue;
      graph.blocks[reader].nodes.insert(graph.blocks[reader].nodes.begin(), *node);
      node = nodes.erase(node);
    }
  }
}

}  // namespace xcc::backend
