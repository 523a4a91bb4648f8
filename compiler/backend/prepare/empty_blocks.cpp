// Sends edges past the blocks that only jump, which coalescing leaves where no copy is needed.
#include "compiler/backend/prepare/prepare.h"

namespace xcc::backend {

void skip_empty_blocks(Graph& graph) {
  // Latest first, so that each block has skipped its own empty successors. A loop's header stays.
  IdVector<BlockId, bool> done(graph.blocks.size());
  for (auto id = graph.order.rbegin(); id != graph.order.rend(); ++id) {
    for (Edge& edge : graph.blocks[*id].edges) {
      const Block& target = graph.blocks[edge.target];
      if (done[edge.target] && !target.is_header && target.nodes[0].kind == Node::Kind::jump) {
        edge.target = target.edges[0].target;
      }
    }
    done[*id] = true;
  }
  order_blocks(graph);
}

}  // namespace xcc::backend
