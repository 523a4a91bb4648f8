// Sends a branch, a jump or a jump table's entry straight to where it ends up.
//
//     bcc first           bcc last
//     ...          =>     ...
//   first:              first:
//     jmp last            jmp last
//
// A branch also passes through a second branch on the same flag, and a jump to RTS becomes RTS.
// Sound because the jumps and branches that are skipped change no state. A branch is left alone if
// its new target could be out of reach, which would make it slower when it is not taken.
// Runs first, and again when the other passes have emptied blocks.
#include "compiler/machine/passes.h"

namespace xcc::mir {
namespace {

constexpr unsigned kMostHops = 16;  // a longer chain is taken for a cycle, and left alone
constexpr int64_t kReach = 127;

// An upper bound, whatever the linker decides.
unsigned longest_size(const Inst& inst) {
  constexpr unsigned kFarBranch = 5, kDispatch = 13;
  if (inst.kind == Inst::Kind::label) return 0;
  if (inst.kind == Inst::Kind::jump_table) return kDispatch;
  if (inst.kind == Inst::Kind::inline_asm) return kReach;
  return inst.mode == Mode::relative ? kFarBranch : size_of(inst, false);
}

class Threader {
 public:
  Threader(const Function& fn, const FlowGraph& graph) : fn_(fn), graph_(graph), offsets_{0} {
    for (const Inst& inst : fn.code) offsets_.push_back(offsets_.back() + longest_size(inst));
  }

  const Inst& first_at(LabelId label) const { return fn_.code[position_of(label)]; }

  // Where the instruction at a position ends up if it goes to a label.
  LabelId destination(size_t position, LabelId label) const {
    const Inst& from = fn_.code[position];
    const bool must_reach = from.mode == Mode::relative && reaches(position, label);
    const LabelId original = label;
    LabelId best = label;
    for (unsigned hops = 0; hops < kMostHops; ++hops) {
      const LabelId next = hop(from, position_of(label));
      if (!next) return best;
      label = next;
      if (!must_reach || reaches(position, label)) best = label;
    }
    return original;
  }

 private:
  size_t position_of(LabelId label) const {
    return std::min(skip_labels(fn_, graph_.blocks[graph_.block_of[label]].begin),
                    fn_.code.size() - 1);
  }

  bool reaches(size_t position, LabelId label) const {
    return std::abs(offsets_[position_of(label)] - offsets_[position]) <= kReach - 2;
  }

  LabelId hop(const Inst& from, size_t position) const {
    const Inst& inst = fn_.code[position];
    if (is_local_jump(inst)) return inst.operand.label;
    if (from.mode != Mode::relative || inst.mode != Mode::relative) return {};
    if (inst.op == from.op) return inst.operand.label;
    const Inst& after = fn_.code[std::min(position + 1, fn_.code.size() - 1)];
    const bool goes_on = after.kind == Inst::Kind::label || is_local_jump(after);
    return inst.op == opposite_branch(from.op) && goes_on ? after.operand.label : LabelId{};
  }

  const Function& fn_;
  const FlowGraph& graph_;
  std::vector<int64_t> offsets_;
};

}  // namespace

Rewritten thread_branches(const Function& fn, const Program& program) {
  Editor editor(fn, program);
  const Threader threader(fn, editor.graph());
  for (size_t i = 0; i < fn.code.size(); ++i) {
    Inst inst = fn.code[i];
    std::vector<LabelId> labels;
    for (const LabelId label : targets_of(inst, fn))
      labels.push_back(threader.destination(i, label));
    if (labels.empty()) continue;
    if (inst.kind == Inst::Kind::jump_table) {
      editor.replace_table(inst.operand.offset, labels);
    } else if (is_local_jump(inst) && is(threader.first_at(labels[0]), Op::rts)) {
      editor.replace(i, {{.op = Op::rts}});
    } else if (std::exchange(inst.operand.label, labels[0]) != labels[0]) {
      editor.replace(i, {inst});
    }
  }
  return editor.finish();
}

}  // namespace xcc::mir
