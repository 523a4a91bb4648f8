// Deletes code that nothing reaches, jumps and branches to the next line, and unused labels. Of
// labels that follow one another, the last stands for all.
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
namespace {

class Cleaner {
 public:
  Cleaner(const Function& fn, const Program& program)
      : fn_(fn),
        editor_(fn, program),
        merged_(fn.label_count),
        is_used_(fn.label_count),
        is_table_used_(fn.jump_tables.size()) {}

  Rewritten run() {
    for (const size_t position : drop_idle_code()) retarget(position);
    for (size_t table = 0; table < is_table_used_.size(); ++table) {
      if (!is_table_used_[table]) editor_.replace_table(table, {});
    }
    for (size_t i = 0; i < fn_.code.size(); ++i) {
      if (fn_.code[i].kind == Inst::Kind::label && !is_used_[fn_.code[i].operand.label])
        editor_.erase(i);
    }
    return editor_.finish();
  }

 private:
  // Gives the positions of the instructions that stay.
  std::vector<size_t> drop_idle_code() {
    const auto& blocks = editor_.graph().blocks;
    std::vector<size_t> kept;
    LabelId ahead;  // the last label before the next instruction that stays
    for (size_t block = blocks.size(); block-- > 0;) {
      for (size_t i = blocks[block].end; i-- > blocks[block].begin;) {
        const Inst& inst = fn_.code[i];
        const bool jumps = inst.mode == Mode::relative || is_local_jump(inst);
        if (!blocks[block].is_reached || (jumps && ahead && merged_[inst.operand.label] == ahead)) {
          editor_.erase(i);
        } else if (inst.kind == Inst::Kind::label) {
          merged_[inst.operand.label] = ahead = ahead ? ahead : inst.operand.label;
        } else {
          kept.push_back(i);
          ahead = {};
        }
      }
    }
    return kept;
  }

  void retarget(size_t position) {
    const Inst& inst = fn_.code[position];
    std::vector<LabelId> labels;
    for (const LabelId label : targets_of(inst, fn_)) {
      labels.push_back(merged_[label]);
      is_used_[labels.back()] = true;
    }
    editor_.retarget(position, labels);
    if (inst.kind == Inst::Kind::jump_table) is_table_used_[inst.operand.offset] = true;
  }

  const Function& fn_;
  Editor editor_;
  IdVector<LabelId, LabelId> merged_;
  IdVector<LabelId, bool> is_used_;
  std::vector<bool> is_table_used_;
};

}  // namespace

Rewritten clean_labels(const Function& fn, const Program& program, const Options& /*options*/) {
  return Cleaner(fn, program).run();
}

}  // namespace xcc::mir
