// Every block where the variable is live starts with a parameter of its own, in thought. Those
// that receive only one value are then struck out, as in Aycock and Horspool, "Simple Generation of
// Static Single-Assignment Form".
#include "compiler/passes/editing/ssa.h"

#include <algorithm>

namespace xcc {

using namespace ir;

namespace {

// A value, or the parameter that a block may get.
struct Source {
  ValueId value;
  BlockId block;
  bool operator==(const Source&) const = default;
};

struct Variable {
  const Cfg& cfg;
  const BlockValues& at_end;
  IdVector<BlockId, Source> on_entry;

  Source entering(BlockId block) {
    Source& first = on_entry[block];
    while (first.block && on_entry[first.block] != first) first = on_entry[first.block];
    return first;
  }

  Source leaving(BlockId block) {
    const auto set = at_end.find(block);
    return set == at_end.end() ? entering(block) : Source{set->second};
  }

  bool has_parameter(BlockId block) const { return on_entry[block].block == block; }

  bool strike_out(BlockId block) {
    if (!has_parameter(block)) return false;
    Source only;
    for (const BlockId from : cfg.predecessors(block)) {
      const Source arriving = leaving(from);
      if (arriving.block == block) continue;
      if (only != Source{} && only != arriving) return false;
      only = arriving;
    }
    on_entry[block] = only;
    return true;
  }
};

}  // namespace

std::vector<std::pair<BlockId, ValueId>> values_on_entry(Function& fn, const Cfg& cfg, Type type,
                                                         const BlockValues& at_end,
                                                         std::vector<BlockId> needed) {
  if (needed.empty()) return {};
  Variable variable{cfg, at_end, IdVector<BlockId, Source>(fn.blocks.size())};
  std::vector<BlockId> live;
  while (!needed.empty()) {
    const BlockId block = needed.back();
    needed.pop_back();
    if (std::exchange(variable.on_entry[block].block, block)) continue;
    live.push_back(block);
    for (const BlockId from : cfg.predecessors(block)) {
      if (!at_end.contains(from)) needed.push_back(from);
    }
  }
  std::ranges::sort(live, {}, [&](BlockId block) { return cfg.rank(block); });
  for (bool changed = true; changed;) {
    changed = false;
    for (const BlockId block : live) changed |= variable.strike_out(block);
  }

  std::vector<BlockId> joins;
  for (const BlockId block : live) {
    if (!variable.has_parameter(block)) continue;
    joins.push_back(block);
    variable.on_entry[block] = {fn.add_parameter(block, type)};
  }
  for (const BlockId block : joins) {
    for (const BlockId from : cfg.predecessors(block)) {
      for (Edge& edge : fn[from].terminator.edges) {
        if (edge.target == block && edge.arguments.size() < fn[block].parameters.size())
          edge.arguments.push_back(variable.leaving(from).value);
      }
    }
  }
  std::vector<std::pair<BlockId, ValueId>> values;
  values.reserve(live.size());
  for (const BlockId block : live) values.emplace_back(block, variable.entering(block).value);
  return values;
}

}  // namespace xcc
