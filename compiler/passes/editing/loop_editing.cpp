#include "compiler/passes/editing/loop_editing.h"

namespace xcc {

using namespace ir;

BlockId add_preheader(Editor& editor, const Loops& loops, LoopId id) {
  Function& fn = editor.fn();
  const BlockId header = loops[id].header, preheader = fn.blocks.add({});
  Edge onward{header};
  for (const ValueId parameter : editor.source()[header].parameters)
    onward.arguments.push_back(fn.add_parameter(preheader, fn[parameter].type));
  fn[preheader].terminator = {.kind = Terminator::Kind::jump, .edges = {std::move(onward)}};
  for (const auto [from, edge] : loops[id].entries)
    fn[from].terminator.edges[edge].target = preheader;
  editor.mark_changed();
  return preheader;
}

void replace_exit_test(Editor& editor, const Loop& loop, ValueId counter, ValueId last) {
  const Terminator& end = editor.source()[loop.latches[0]].terminator;
  editor.move_to_end(loop.latches[0]);
  const Op op = end.edges[0].target == loop.header ? Op::ne : Op::eq;
  editor.replace(end.value, editor.emit(op, kI1, {counter, last}));
}

}  // namespace xcc
