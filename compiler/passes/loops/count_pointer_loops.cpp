// Gives a loop that walks a pointer between two addresses of one object a counter instead.
//
//     for (p = a; p < a + 20; p++) use(p);     =>     for (i = 0; i != 20; i++) use(a + i);
//
// Sound because the pointer is start + step * counter, and the counter stays below the number of
// trips. Runs after rotation, so that the passes on counters and indices apply to such loops too.
#include <algorithm>

#include "compiler/analysis/counters.h"
#include "compiler/passes/editing/loop_editing.h"
#include "compiler/passes/loops/passes.h"

namespace xcc {

using namespace ir;

// The address that every entry gives the pointer, if there is one.
static ValueId start_of(const Function& fn, const Loop& loop, const Counter& pointer) {
  const std::vector<Incoming> starts = starts_of(fn, loop, pointer.position);
  const ValueId first = starts[0].value;
  return std::ranges::count(starts, first, &Incoming::value) == std::ssize(starts) ? first
                                                                                   : ValueId{};
}

// 0 if the pointer does not land on the bound, within the object.
static int64_t count_trips(const Function& fn, const SymbolTable& symbols, const Counter& pointer,
                           ValueId start, const ExitTest& test) {
  const Inst &first = fn[start], &last = fn[test.bound];
  if (first.op != Op::address || last.op != Op::address || first.symbol != last.symbol) return 0;
  const uint64_t end = last.imm + (test.op == Op::ule ? pointer.step : 0);
  if (std::max({first.imm, last.imm, end}) > symbols[first.symbol].size || pointer.step == 0)
    return 0;
  const bool stops = test.op == Op::ne || ((test.op == Op::ult || test.op == Op::ule) &&
                                           test.is_left == (pointer.step > 0));
  const auto distance = static_cast<int64_t>(end - first.imm);
  return stops && test.tested == pointer.next && distance % pointer.step == 0
             ? distance / pointer.step
             : 0;
}

static void count(Editor& editor, const Loop& loop, const Counter& pointer, ValueId start,
                  int64_t trips) {
  Function& fn = editor.fn();
  const ValueId next = editor.ghost(Op::add, kI16, {});
  const ValueId counter = editor.add_parameter(loop.header, kI16, [&](const Edge&, BlockId from) {
    return from == loop.latches[0] ? next : fn.constant(kI16, 0);
  });
  const ValueId one = fn.constant(kI16, 1), limit = fn.constant(kI16, trips);
  fn[next].operands = {counter, one};
  const ValueId offset = editor.ghost(Op::mul, kI16, {counter, fn.constant(kI16, pointer.step)});
  const ValueId image = editor.ghost(Op::ptr_add, kPtr, {start, offset});
  editor.prepend(loop.header, image);
  editor.prepend(loop.header, offset);
  editor.replace(pointer.now, image);
  editor.add_invariant(loop.header, editor.ghost(Op::ult, kI1, {counter, limit}));
  fn[loop.latches[0]].insts.push_back(next);
  replace_exit_test(editor, loop, next, limit);
}

PassResult count_pointer_loops(const Function& fn, PassContext& context) {
  Editor editor(fn, context);
  const Loops loops(fn, editor.cfg());
  if (loops.empty()) return std::nullopt;
  const Uses uses(fn, editor.cfg());
  for (const LoopId loop : loops.ids()) {
    for (const Counter& pointer : find_counters(fn, loops[loop], Op::ptr_add)) {
      const auto test = find_exit_test(fn, editor.cfg(), uses, loops, loop, pointer);
      const ValueId start = start_of(fn, loops[loop], pointer);
      if (!test || !start) continue;
      const int64_t trips = count_trips(fn, context.module.symbols, pointer, start, *test);
      if (trips > 0) count(editor, loops[loop], pointer, start, trips);
    }
  }
  return editor.finish();
}

}  // namespace xcc
