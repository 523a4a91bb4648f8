// Gives an edge its own copy of a short block whose test is decided by the edge's arguments, or by
// the tests on the way there. Later passes then turn the copy's branch into a jump.
//
//     if (a) ok = 0; else ok = b < c;        if (a) goto no;
//     if (ok) ...                      =>    if (b < c) ...
//
// Sound because the copy does what the block did. Loop headers are left alone, so no loop gets a
// second way in. Runs after inlining, which makes this shape from every predicate.
#include <algorithm>

#include "compiler/analysis/ranges.h"
#include "compiler/passes/control/passes.h"
#include "compiler/passes/duplicator.h"
#include "compiler/passes/editing/fold.h"

namespace xcc {

using namespace ir;

static constexpr unsigned kLargestBlock = 12;  // in instructions

static bool decides(Function& fn, const Edge& edge) {
  const Block& block = fn[edge.target];
  // A flag that is passed only to be tested is best tested where it was computed.
  if (block.insts.empty() && block.terminator.kind == Terminator::Kind::branch &&
      std::ranges::count(block.parameters, block.terminator.value) != 0)
    return true;
  const Constants known = constants_on(fn, edge);
  return !known.empty() && fold_given(fn, block.terminator.value, known);
}

static bool ranges_decide(const Function& fn, const Cfg& cfg, const Ranges& ranges, BlockId from,
                          size_t e) {
  const Edge& edge = fn[from].terminator.edges[e];
  const Block& block = fn[edge.target];
  const auto range_of = [&](const auto& self, ValueId id, unsigned depth) -> Range {
    const auto parameter = std::ranges::find(block.parameters, id);
    if (parameter != block.parameters.end())
      id = edge.arguments[parameter - block.parameters.begin()];
    if (cfg.block_of(id) != edge.target)
      return ranges.on_edge({from, static_cast<uint32_t>(e), id});
    if (!is_pure(fn[id].op) || fn[id].type.is_pointer || depth == 0) return ranges.of(id);
    std::vector<Range> operands;
    operands.reserve(fn[id].operands.size());
    for (const ValueId operand : fn[id].operands)
      operands.push_back(self(self, operand, depth - 1));
    return evaluate(fn[id], operands);
  };
  if (block.terminator.kind != Terminator::Kind::branch ||
      cfg.block_of(block.terminator.value) != edge.target)
    return false;
  const Range outcome = range_of(range_of, block.terminator.value, 3);
  return !outcome.is_empty() && outcome.is_single();
}

PassResult thread_jumps(const Function& fn, PassContext& context) {
  Editor editor(fn, context);
  const Cfg& cfg = editor.cfg();
  const Loops loops(fn, cfg);
  Duplicator duplicator(editor);
  std::optional<Ranges> ranges;
  for (const BlockId from : cfg.order()) {
    for (size_t e = 0; e < fn[from].terminator.edges.size(); ++e) {
      const Edge& edge = fn[from].terminator.edges[e];
      const BlockId block = edge.target;
      if (fn[block].terminator.edges.size() < 2 || cfg.predecessors(block).size() < 2) continue;
      if (loops.is_header(block)) continue;
      if (cost_of_copy(fn, block).value_or(kLargestBlock + 1) > kLargestBlock) continue;
      if (!decides(editor.fn(), edge)) {
        if (!ranges) ranges.emplace(fn, cfg);
        if (!ranges_decide(fn, cfg, *ranges, from, e)) continue;
      }
      const BlockId copy = duplicator.copy(block);
      editor.fn()[from].terminator.edges[e].target = copy;
    }
  }
  return duplicator.finish();
}

}  // namespace xcc
