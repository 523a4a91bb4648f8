// Adding one to a word carries just when the new low byte is zero, and taking one away borrows just
// when the old low byte is:
//
//     inc low              lda low
//     bne done             bne rest
//     inc high             dec high
//   done:                rest:
//                          dec low
#include <algorithm>

#include "compiler/backend/prepare/prepare.h"

namespace xcc::backend {
namespace {

bool is_in_place(const Graph& graph, const Node& node) {
  if (node.kind != Node::Kind::add || !node.result()) return false;
  const auto& place = graph.vars[node.result()].place;
  if (!place) return node.result() == node.in[0];
  return !place->is_indirect() && place == graph.vars[node.in[0]].place;
}

// The position after a node, and after the store that gives its result a place.
size_t end_of(const Graph& graph, const std::vector<Node>& nodes, size_t position) {
  return position + (graph.vars[nodes[position].result()].place ? 2 : 1);
}

void try_word_step(const Graph& graph, std::vector<Node>& nodes, size_t position) {
  Node& low = nodes[position];
  if (!is_in_place(graph, low) || low.carry_in != kZero || !low.carry_out) return;
  const size_t second = end_of(graph, nodes, position);
  Node& high = nodes[second];
  if (!is_in_place(graph, high) || high.carry_in != low.carry_out || high.carry_out) return;
  const auto index_of = [&](const Node& node) {
    return graph.vars[node.result()].place.value_or(Place{}).index;
  };
  if (index_of(low) != index_of(high) || low.result() == high.result()) return;

  const bool goes_up = low.in[1] == kOne && high.in[1] == kZero;
  if (!goes_up && (low.in[1] != number(0xFF) || high.in[1] != number(0xFF))) return;
  high.kind = Node::Kind::step;
  high.op = goes_up ? mir::Op::inc : mir::Op::dec;
  high.in[1] = goes_up ? low.result() : low.in[0];
  high.carry_in = low.carry_out = {};
  if (goes_up) return;
  const auto at = [&](size_t offset) { return nodes.begin() + static_cast<ptrdiff_t>(offset); };
  std::rotate(at(position), at(second), at(end_of(graph, nodes, second)));
}

}  // namespace

void use_word_steps(Graph& graph) {
  for (const BlockId id : graph.order) {
    std::vector<Node>& nodes = graph.blocks[id].nodes;
    for (size_t i = 0; i < nodes.size(); ++i) try_word_step(graph, nodes, i);
  }
}

}  // namespace xcc::backend
