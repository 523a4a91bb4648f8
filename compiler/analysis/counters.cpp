#include "compiler/analysis/counters.h"

#include "compiler/analysis/range.h"
#include "semantics/domain/bits.h"

namespace xcc {

using namespace ir;

// None if the back edges disagree.
static ValueId handed_back(const Function& fn, const Loop& loop, size_t position) {
  ValueId next;
  for (const BlockId latch : loop.latches) {
    for (const Edge& edge : fn[latch].terminator.edges) {
      if (edge.target != loop.header) continue;
      if (next && next != edge.arguments[position]) return {};
      next = edge.arguments[position];
    }
  }
  return next;
}

std::vector<Counter> find_counters(const Function& fn, const Loop& loop, Op stepped_by) {
  std::vector<Counter> counters;
  const auto& parameters = fn[loop.header].parameters;
  for (size_t i = 0; i < parameters.size(); ++i) {
    const ValueId next = handed_back(fn, loop, i);
    if (!next || fn[next].op != stepped_by || fn[next].operands[0] != parameters[i]) continue;
    if (const auto step = fn.known(fn[next].operands[1]))
      counters.push_back({parameters[i], next, as_signed(*step, fn[next].type.width), i});
  }
  return counters;
}

std::vector<Incoming> starts_of(const Function& fn, const Loop& loop, size_t position) {
  std::vector<Incoming> starts;
  starts.reserve(loop.entries.size());
  for (const auto [from, edge] : loop.entries)
    starts.push_back({from, edge, fn[from].terminator.edges[edge].arguments[position]});
  return starts;
}

std::optional<ExitTest> find_exit_test(const Function& fn, const Cfg& cfg, const Uses& uses,
                                       const Loops& loops, LoopId loop, const Counter& counter) {
  const Terminator& end = fn[loops[loop].latches[0]].terminator;
  if (loops[loop].latches.size() != 1 || end.kind != Terminator::Kind::branch) return std::nullopt;
  if (uses.count(end.value) != 1 || end.edges[0].target == end.edges[1].target) return std::nullopt;
  const Inst& test = fn[end.value];
  for (size_t side = 0; is_comparison(test.op) && side < 2; ++side) {
    const ValueId tested = test.operands[side], bound = test.operands[1 - side];
    if (tested != counter.now && tested != counter.next) continue;
    if (loops.contains(loop, cfg.block_of(bound))) continue;
    Relation goes_on{test.op, side == 0};
    if (end.edges[0].target != loops[loop].header) goes_on = goes_on.negated();
    return ExitTest{end.value, bound, tested, goes_on.op, goes_on.is_left};
  }
  return std::nullopt;
}

}  // namespace xcc
