// Copies a loop's test in front of the loop, so that the original becomes the end of the body and a
// trip takes one branch and no jump.
//
//     while (c) body;      =>      if (c) do body; while (c);
//
// Sound because the copy does what the header did on entry. Runs before ranges are used: a counter
// that is tested at the end never holds its final value in the body, so 0 to 255 fits a byte.
#include <algorithm>

#include "compiler/passes/duplicator.h"
#include "compiler/passes/passes.h"

namespace xcc {

using namespace ir;

static constexpr unsigned kLargestTest = 30;  // in instructions

static bool is_worth_rotating(const Function& fn, const Loops& loops, LoopId id) {
  const auto leaves = [&](BlockId block) {
    const Terminator& end = fn[block].terminator;
    return end.kind == Terminator::Kind::branch &&
           std::ranges::any_of(end.edges,
                               [&](const Edge& e) { return !loops.contains(id, e.target); });
  };
  const Loop& loop = loops[id];
  return leaves(loop.header) && !std::ranges::all_of(loop.latches, leaves) &&
         cost_of_copy(fn, loop.header).value_or(kLargestTest + 1) <= kLargestTest;
}

PassResult rotate_loops(const Function& fn, PassContext& context) {
  Editor editor(fn, context);
  const Loops loops(fn, editor.cfg());
  Duplicator duplicator(editor);
  std::map<BlockId, BlockId> guards;
  for (const LoopId id : loops.ids()) {
    if (is_worth_rotating(fn, loops, id))
      guards[loops[id].header] = duplicator.copy(loops[id].header);
  }
  duplicator.redirect_entries(loops, guards);
  return duplicator.finish();
}

}  // namespace xcc
