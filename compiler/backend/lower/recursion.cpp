// A recursive function keeps its variables in static homes like any other. Round each call that can
// come back to it, the live ones go to tables indexed by S, which differs in every activation. That
// needs no pointer to move, and no check but the one on S.
#include <set>

#include "compiler/backend/lower/lower.h"

namespace xcc::backend {

static void copy_slots(Graph& graph, Linkage& linkage, const std::set<Var>& live, Node::Kind kind,
                       SourceLine line, std::vector<Node>& nodes) {
  if (live.empty()) return;
  const Var index = graph.new_var();
  nodes.push_back({.kind = Node::Kind::stack_pointer, .out = {index}, .line = line});
  size_t count = 0;
  for (const Var var : live) {
    const mir::Operand slot = linkage.save_slot(count++);
    Node node{.kind = kind,
              .place = {.symbol = slot.symbol, .offset = slot.offset, .index = index},
              .line = line};
    (kind == Node::Kind::store ? node.in : node.out)[0] = var;
    nodes.push_back(std::move(node));
  }
}

void save_across_recursion(Graph& graph, Linkage& linkage) {
  find_liveness(graph);
  for (const BlockId id : graph.order) {
    const std::vector<Var> leaving = live_out(graph, graph.blocks[id]);
    std::set<Var> live(leaving.begin(), leaving.end());
    std::vector<Node> nodes = std::exchange(graph.blocks[id].nodes, {});
    std::vector<std::set<Var>> saved(nodes.size());
    for (size_t i = nodes.size(); i-- > 0;) {
      for_each_definition(nodes[i], [&](Var var) { live.erase(var); });
      if (nodes[i].reenters) saved[i] = live;
      graph.for_each_use(nodes[i], [&](Var var) {
        if (!graph.vars[var].place) live.insert(var);
      });
    }
    std::vector<Node>& rebuilt = graph.blocks[id].nodes;
    for (size_t i = 0; i < nodes.size(); ++i) {
      copy_slots(graph, linkage, saved[i], Node::Kind::store, nodes[i].line, rebuilt);
      rebuilt.push_back(nodes[i]);
      copy_slots(graph, linkage, saved[i], Node::Kind::load, nodes[i].line, rebuilt);
    }
  }
}

}  // namespace xcc::backend
