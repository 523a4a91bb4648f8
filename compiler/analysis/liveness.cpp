#include "compiler/analysis/liveness.h"

#include <algorithm>

#include "compiler/analysis/uses.h"

namespace xcc {

using namespace ir;

// Values are taken in order, so one that is listed is listed last.
static bool add_once(std::vector<ValueId>& list, ValueId value) {
  if (!list.empty() && list.back() == value) return false;
  list.push_back(value);
  return true;
}

Liveness::Liveness(const Function& fn, const Cfg& cfg)
    : in_(fn.blocks.size()), out_(fn.blocks.size()) {
  const Uses uses(fn, cfg);
  std::vector<BlockId> work;
  for (const ValueId value : fn.values.ids()) {
    const BlockId home = cfg.block_of(value);
    if (!home) continue;
    for (const Use& use : uses.of(value)) work.push_back(use.block);
    while (!work.empty()) {
      const BlockId block = work.back();
      work.pop_back();
      if (block == home || !add_once(in_[block], value)) continue;
      for (const BlockId from : cfg.predecessors(block)) {
        if (add_once(out_[from], value)) work.push_back(from);
      }
    }
  }
}

bool Liveness::is_live_in(ValueId value, BlockId block) const {
  return std::ranges::binary_search(in_[block], value);
}

}  // namespace xcc
