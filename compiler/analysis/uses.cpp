#include "compiler/analysis/uses.h"

#include <numeric>

namespace xcc {

using namespace ir;

template <class Visit>
static void for_each_use(const Function& fn, const Cfg& cfg, Visit visit) {
  for (const BlockId block : cfg.order()) {
    for (const ValueId id : fn[block].insts) {
      for (const ValueId operand : fn[id].operands) visit(operand, Use{block, id});
    }
    const Terminator& end = fn[block].terminator;
    if (end.value) visit(end.value, Use{block, {}});
    for (const Edge& edge : end.edges) {
      for (size_t i = 0; i < edge.arguments.size(); ++i)
        visit(edge.arguments[i], Use{block, fn[edge.target].parameters[i]});
    }
  }
}

Uses::Uses(const Function& fn, const Cfg& cfg) : starts_(fn.values.size() + 1) {
  for_each_use(fn, cfg, [&](ValueId value, Use) { ++starts_[value.index + 1]; });
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  uses_.resize(starts_.back());
  std::vector<uint32_t> next = starts_;
  for_each_use(fn, cfg, [&](ValueId value, Use use) { uses_[next[value.index]++] = use; });
}

IdVector<ValueId, std::vector<Incoming>> incoming_values(const Function& fn, const Cfg& cfg) {
  IdVector<ValueId, std::vector<Incoming>> incoming(fn.values.size());
  for (const BlockId block : cfg.order()) {
    const auto& edges = fn[block].terminator.edges;
    for (uint32_t e = 0; e < edges.size(); ++e) {
      for (size_t i = 0; i < edges[e].arguments.size(); ++i)
        incoming[fn[edges[e].target].parameters[i]].push_back({block, e, edges[e].arguments[i]});
    }
  }
  return incoming;
}

}  // namespace xcc
