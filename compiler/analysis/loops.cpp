#include "compiler/analysis/loops.h"

#include <algorithm>

namespace xcc {

using namespace ir;

static std::vector<EdgeId> entries_of(const Function& fn, const Cfg& cfg, BlockId header) {
  std::vector<EdgeId> entries;
  for (const BlockId from : cfg.predecessors(header)) {
    // A block is listed once for each of its edges.
    if (cfg.dominates(header, from) || (!entries.empty() && entries.back().from == from)) continue;
    const std::vector<Edge>& edges = fn[from].terminator.edges;
    for (uint32_t index = 0; index < edges.size(); ++index) {
      if (edges[index].target == header) entries.push_back({from, index});
    }
  }
  return entries;
}

Loops::Loops(const Function& fn, const Cfg& cfg) : innermost_(fn.blocks.size()) {
  for (const BlockId header : cfg.order()) {
    Loop loop{.header = header, .blocks = {header}, .parent = innermost_[header]};
    for (const BlockId from : cfg.predecessors(header)) {
      if (cfg.dominates(header, from)) loop.latches.push_back(from);
    }
    if (loop.latches.empty()) continue;
    loop.entries = entries_of(fn, cfg, header);
    if (loop.parent) {
      loop.depth = loops_[loop.parent].depth + 1;
      loops_[loop.parent].is_innermost = false;
    }
    const LoopId id(loops_.size());
    innermost_[header] = id;
    for (std::vector<BlockId> work = loop.latches; !work.empty();) {
      const BlockId block = work.back();
      work.pop_back();
      if (std::exchange(innermost_[block], id) == id) continue;
      loop.blocks.push_back(block);
      work.insert(work.end(), cfg.predecessors(block).begin(), cfg.predecessors(block).end());
    }
    std::ranges::sort(loop.blocks, {}, [&](BlockId block) { return cfg.rank(block); });
    loops_.add(std::move(loop));
  }
}

bool Loops::contains(LoopId loop, BlockId block) const {
  LoopId inner = loop_of(block);
  while (inner && inner > loop) inner = loops_[inner].parent;
  return inner == loop;
}

}  // namespace xcc
