// Copies a loop's test in front of the loop, so that the original becomes the end of the body and a
// trip takes one branch and no jump.
//
//     while (c) body;      =>      if (c) do body; while (c);
//
// Sound because the copy does what the header did on entry. Runs before ranges are used: a counter
// that is tested at the end never holds its final value in the body, so 0 to 255 fits a byte.
#include <algorithm>

#include "compiler/analysis/counters.h"
#include "compiler/passes/duplicator.h"
#include "compiler/passes/editing/fold.h"
#include "compiler/passes/loops/passes.h"
#include "semantics/ir/check.h"

namespace xcc {

using namespace ir;

static constexpr unsigned kLargestTest = 30;  // in instructions

// Then the copy of the test folds away.
static bool surely_enters(Editor& editor, const Loops& loops, LoopId id) {
  const Function& fn = editor.source();
  const Block& header = fn[loops[id].header];
  for (const auto [from, index] : loops[id].entries) {
    const Constants known = constants_on(fn, fn[from].terminator.edges[index]);
    if (!fold_given(editor.fn(), header.terminator.value, known)) return false;
  }
  return std::ranges::all_of(header.insts, [&](ValueId inst) { return is_pure(fn[inst].op); });
}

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

// Such as `while (*p) p++`. Paging gives it a branch at its end, on the step of its index.
static bool scans_large_object(const Function& fn, const Loop& loop,
                               const IdVector<ValueId, SymbolId>& objects,
                               const SymbolTable& symbols) {
  std::vector<Counter> walkers = find_counters(fn, loop, Op::ptr_add);
  std::ranges::copy(find_counters(fn, loop), std::back_inserter(walkers));
  return std::ranges::any_of(fn[loop.header].insts, [&](ValueId id) {
    if (fn[id].op != Op::load) return false;
    const ValueId pointer = fn[id].pointer();
    const auto walker = std::ranges::find(
        walkers, fn[pointer].op == Op::ptr_add ? fn[pointer].operands[1] : pointer, &Counter::now);
    return walker != walkers.end() && walker->step == 1 &&
           (!objects[pointer] || symbols[objects[pointer]].size > kByteValues);
  });
}

// The body's first block becomes the header. If it is that of an inner loop, the two would be one.
static void keep_loops_apart(Editor& editor, const Loops& loops, BlockId header, BlockId guard,
                             const std::map<BlockId, BlockId>& guards) {
  for (const size_t edge : {0, 1}) {
    const BlockId first = editor.source()[header].terminator.edges[edge].target;
    if (loops.is_header(first) && loops[loops.loop_of(first)].parent == loops.loop_of(header) &&
        !guards.contains(first)) {
      const BlockId between = editor.split_edge(header, edge);
      editor.fn()[guard].terminator.edges[edge] = {between};
    }
  }
}

static PassResult rotate(const Function& fn, PassContext& context, bool spares_scans) {
  Editor editor(fn, context);
  const Loops loops(fn, editor.cfg());
  if (loops.empty()) return std::nullopt;
  const auto objects = pointer_objects(fn, editor.cfg());
  Duplicator duplicator(editor);
  std::map<BlockId, BlockId> guards;
  for (const LoopId id : loops.ids()) {
    if (spares_scans && scans_large_object(fn, loops[id], objects, context.module.symbols))
      continue;
    if (is_worth_rotating(fn, loops, id) &&
        (context.options.may_grow() || surely_enters(editor, loops, id)))
      guards[loops[id].header] = duplicator.copy(loops[id].header);
  }
  for (const auto& [header, guard] : guards) keep_loops_apart(editor, loops, header, guard, guards);
  duplicator.redirect_entries(loops, guards);
  return duplicator.finish();
}

PassResult rotate_loops(const Function& fn, PassContext& context) {
  return rotate(fn, context, true);
}

PassResult rotate_scans(const Function& fn, PassContext& context) {
  return rotate(fn, context, false);
}

}  // namespace xcc
