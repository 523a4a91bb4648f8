#include "compiler/analysis/frequency.h"

#include <algorithm>

namespace xcc {

using namespace ir;

// Deeper loops count as no hotter, which keeps the figures in a useful range.
static constexpr unsigned kDeepestCounted = 6;

Frequencies::Frequencies(const Function& fn, const Cfg& cfg, const Loops& loops)
    : blocks_(fn.blocks.size()), edges_(fn.blocks.size()) {
  const auto leaves = [&](BlockId from, const Edge& edge) {
    return loops.loop_of(from) && !loops.contains(loops.loop_of(from), edge.target);
  };
  std::vector<double> exits(loops.ids().count), entries(loops.ids().count);
  for (const BlockId block : cfg.order()) {
    for (const Edge& edge : fn[block].terminator.edges) {
      if (leaves(block, edge)) ++exits[loops.loop_of(block).index];
    }
  }
  blocks_[kEntry] = 1;
  for (const BlockId block : cfg.order()) {
    const uint32_t loop = loops.loop_of(block).index;
    if (loops.is_header(block)) {
      entries[loop] = blocks_[block];
      if (loops.depth(block) <= kDeepestCounted) blocks_[block] *= kAssumedTrips;
    }
    // The exits of a loop share what entered it, and the other edges share the rest.
    const auto& edges = fn[block].terminator.edges;
    const double leaving = std::ranges::count_if(edges, [&](auto& e) { return leaves(block, e); });
    const double each_exit =
        leaving == 0 ? 0 : std::min(entries[loop] / exits[loop], blocks_[block] / edges.size());
    for (const Edge& edge : edges) {
      const double share = leaves(block, edge)
                               ? each_exit
                               : (blocks_[block] - leaving * each_exit) / (edges.size() - leaving);
      edges_[block].push_back(share);
      if (cfg.rank(edge.target) > cfg.rank(block)) blocks_[edge.target] += share;
    }
  }
}

}  // namespace xcc
