// a >= b can also be found as not b - a - 1 >= 0, which is cheaper when b is the one in A.
#include "compiler/backend/prepare/prepare.h"

namespace xcc::backend {

// The chain of subtractions, last first, that serves only the block's branch; or else nothing.
static std::vector<Node*> final_comparison(const Graph& graph, Block& block,
                                           const IdVector<Var, unsigned>& uses) {
  const Node& branch = block.nodes.back();
  Var wanted = branch.kind == Node::Kind::if_negative ? branch.in[0] : branch.carry_in;
  std::vector<Node*> chain;
  for (auto node = block.nodes.rbegin(); wanted && node != block.nodes.rend(); ++node) {
    if (node->result() != wanted && node->carry_out != wanted) continue;
    const Node::Kind kind = graph.is_flag(wanted) ? Node::Kind::subtract : Node::Kind::signed_less;
    if (node->kind != kind || uses[wanted] != 1 || (node->result() && node->carry_out)) break;
    chain.push_back(&*node);
    wanted = node->carry_in;
    if (is_number(wanted)) return chain;
  }
  return {};
}

void mark_mirrors(Graph& graph) {
  IdVector<Var, unsigned> uses(graph.vars.size());
  for (const BlockId id : graph.order) {
    for (const Node& node : graph.blocks[id].nodes)
      graph.for_each_use(node, [&](Var var) { ++uses[var]; });
  }
  for (const BlockId id : graph.order) {
    for (Node* node : final_comparison(graph, graph.blocks[id], uses)) node->may_mirror = true;
  }
}

}  // namespace xcc::backend
