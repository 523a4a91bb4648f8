// Turns a branch into a jump if the ranges of what it compares decide it.
//
// Sound because the other edge is never taken; the ranges of parameters are invariants that the
// checker proves. Runs after partial unrolling, so that the trips of a round become one block
// before their addresses are chosen.
#include "compiler/passes/control/passes.h"
#include "compiler/passes/editing/fold.h"
#include "compiler/passes/invariants.h"

namespace xcc {

using namespace ir;

PassResult decide_branches(const Function& fn, PassContext& context) {
  if (fn.blocks.size() == 1) return std::nullopt;
  Editor editor(fn, context);
  const Ranges ranges(fn, editor.cfg());
  std::vector<ValueId> decided;
  for (const BlockId block : editor.cfg().order()) {
    Terminator& end = editor.fn()[block].terminator;
    if (end.kind != Terminator::Kind::branch) continue;
    const Range& outcome = ranges.of(end.value);
    if (outcome.is_empty() || !outcome.is_single()) continue;
    decided.push_back(end.value);
    take_edge(end, edge_taken(end, outcome.as_unsigned.low));
    editor.mark_changed();
  }
  add_range_invariants(editor, ranges, std::move(decided));
  return editor.finish();
}

}  // namespace xcc
