// Deletes code that nothing reaches, jumps and branches to the next line, and unused labels.
//
//     jmp next            lda #1
//     rts          =>
//   next:
//     lda #1
//
// Sound because no run executes the first, and the others change no state.
// Runs after branch threading, which strands code, and before the passes that stop at a label.
#include "compiler/machine/passes.h"

namespace xcc::mir {

Rewritten clean_labels(const Function& fn, const Program& program) {
  Editor editor(fn, program);
  const auto& blocks = editor.graph().blocks;
  IdVector<LabelId, bool> is_used(fn.label_count), is_ahead(fn.label_count);
  std::vector<LabelId> ahead;  // the labels between here and the next instruction that stays
  std::vector<bool> is_table_used(fn.jump_tables.size());
  for (size_t block = blocks.size(); block-- > 0;) {
    for (size_t i = blocks[block].end; i-- > blocks[block].begin;) {
      const Inst& inst = fn.code[i];
      const LabelId label = inst.operand.label;
      if (!blocks[block].is_reached ||
          ((inst.mode == Mode::relative || is_local_jump(inst)) && is_ahead[label])) {
        editor.erase(i);
      } else if (inst.kind == Inst::Kind::label) {
        is_ahead[label] = true;
        ahead.push_back(label);
      } else {
        for (const LabelId passed : std::exchange(ahead, {})) is_ahead[passed] = false;
        for (const LabelId target : targets_of(inst, fn)) is_used[target] = true;
        if (inst.kind == Inst::Kind::jump_table) is_table_used[inst.operand.offset] = true;
      }
    }
  }
  for (size_t i = 0; i < fn.code.size(); ++i) {
    if (fn.code[i].kind == Inst::Kind::label && !is_used[fn.code[i].operand.label]) editor.erase(i);
  }
  for (size_t table = 0; table < fn.jump_tables.size(); ++table) {
    if (!is_table_used[table]) editor.replace_table(table, {});
  }
  return editor.finish();
}

}  // namespace xcc::mir
