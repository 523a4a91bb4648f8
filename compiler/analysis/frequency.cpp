#include "compiler/analysis/frequency.h"
#include "compiler/analysis/operations.h"

#include <algorithm>

namespace xcc {

using namespace ir;

// Deeper loops count as no hotter, which keeps the figures in a useful range.
static constexpr unsigned kDeepestCounted = 6;
// Chances that a branch is taken.
static constexpr double kSeldom = 0.35, kNearlyAlways = 0.95, kLeastInChain = 0.15;
// How much the end of a page counts among the ways out of a scan.
static constexpr double kPageEndWeight = 1.0 / 32;

// After Ball and Larus, "Branch Prediction for Free": numbers are seldom equal or negative.
static double chance_of(const Function& fn, ValueId condition) {
  const Inst& test = fn[condition];
  if (test.op == Op::adc_carry) return kSeldom;
  if (!is_comparison(test.op)) return 0.5;
  const Inst& left = fn[test.operands[0]];
  const bool is_with_zero = fn.known(test.operands[1]) == 0;
  if (is_equality(test.op)) {
    // A bit is as often set as not, and a high byte is mostly zero.
    if (is_with_zero && left.op == Op::and_) return 0.5;
    const bool is_often = is_with_zero && left.op == Op::extract && left.imm != 0;
    return is_often == (test.op == Op::eq) ? 1 - kSeldom : kSeldom;
  }
  if (test.op == Op::slt && is_with_zero) return kSeldom;
  // Most words are small. guess-ranges counts on it.
  if (test.op == Op::ult && left.type == kI16 && fn.known(test.operands[1]) == 128)
    return kNearlyAlways;
  return test.op == Op::sle && fn.known(test.operands[0]) == 0 ? 1 - kSeldom : 0.5;
}

// The tests of a long `&&` or `||` share one way out, and each seldom takes it.
static std::optional<double> chance_in_chain(const Cfg& cfg, const Terminator& end) {
  for (const size_t out : {0, 1}) {
    const size_t ways_in = cfg.predecessors(end.edges[out].target).size();
    if (ways_in < 3 || cfg.predecessors(end.edges[1 - out].target).size() != 1) continue;
    const double leaves = std::max(1.0 / static_cast<double>(ways_in), kLeastInChain);
    return out == 0 ? leaves : 1 - leaves;
  }
  return std::nullopt;
}

// Whether the block leaves its loop only when a rising byte has wrapped, as in a paged scan.
static bool ends_a_page(const Function& fn, const Loops& loops, BlockId block) {
  const Terminator& end = fn[block].terminator;
  if (end.kind != Terminator::Kind::branch || !loops.is_header(end.edges[0].target)) return false;
  const Inst& test = fn[end.value];
  if (test.op != Op::ne || fn.known(test.operands[1]) != 0) return false;
  const Inst& step = fn[test.operands[0]];
  return step.op == Op::add && step.type == kI8 && fn.known(step.operands[1]).value_or(0xFF) < 0x80;
}

Frequencies::Frequencies(const Function& fn, const Cfg& cfg, const Loops& loops)
    : blocks_(fn.blocks.size()), edges_(fn.blocks.size()) {
  const auto leaves = [&](BlockId from, const Edge& edge) {
    return loops.loop_of(from) && !loops.contains(loops.loop_of(from), edge.target);
  };
  const auto exit_weight = [&](BlockId block) {
    return ends_a_page(fn, loops, block) ? kPageEndWeight : 1;
  };
  std::vector<double> exits(loops.ids().count), entries(loops.ids().count);
  for (const BlockId block : cfg.order()) {
    for (const Edge& edge : fn[block].terminator.edges) {
      if (leaves(block, edge)) exits[loops.loop_of(block).index] += exit_weight(block);
    }
  }
  // A loop over pages seldom goes round, if the scan in it has other ways out.
  const auto repeats = [&](const Loop& loop) {
    const BlockId before = cfg.dominator(loop.latches[0]);
    return loop.is_innermost || !before || !ends_a_page(fn, loops, before) ||
           exits[loops.loop_of(before).index] < 1;
  };
  blocks_[kEntry] = 1;
  for (const BlockId block : cfg.order()) {
    const uint32_t loop = loops.loop_of(block).index;
    if (loops.is_header(block)) {
      entries[loop] = blocks_[block];
      if (loops.depth(block) <= kDeepestCounted && repeats(loops[loops.loop_of(block)]))
        blocks_[block] *= kAssumedTrips;
    }
    // The exits of a loop share what entered it, and the other edges share the rest.
    const auto& edges = fn[block].terminator.edges;
    const double leaving = std::ranges::count_if(edges, [&](auto& e) { return leaves(block, e); });
    const double each_exit = leaving == 0
                                 ? 0
                                 : std::min(entries[loop] * exit_weight(block) / exits[loop],
                                            blocks_[block] / edges.size());
    const Terminator& end = fn[block].terminator;
    const bool is_guessed = end.kind == Terminator::Kind::branch && leaving == 0;
    for (const Edge& edge : edges) {
      double share = leaves(block, edge)
                         ? each_exit
                         : (blocks_[block] - leaving * each_exit) / (edges.size() - leaving);
      if (is_guessed) {
        const double chance = chance_in_chain(cfg, end).value_or(chance_of(fn, end.value));
        share = blocks_[block] * (&edge == edges.data() ? chance : 1 - chance);
      }
      edges_[block].push_back(share);
      if (cfg.rank(edge.target) > cfg.rank(block)) blocks_[edge.target] += share;
    }
  }
}

}  // namespace xcc
