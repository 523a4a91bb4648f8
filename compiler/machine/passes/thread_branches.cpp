// Sends a branch, a jump or a jump table's entry straight to where it ends up.
//
//     bcc first           bcc last
//     ...          =>     ...
//   first:              first:
//     jmp last            jmp last
//
// A branch also passes through a second branch on the same flag, and a jump to RTS becomes RTS.
// Sound because the jumps and branches that are skipped change no state. A branch is left alone if
// its new target looks out of reach, which would make it slower when it is not taken.
// Runs first, and again when the other passes have emptied blocks.
#include "compiler/machine/distances.h"
#include "compiler/machine/passes.h"

namespace xcc::mir {
namespace {

constexpr unsigned kMostHops = 16;  // a longer chain is taken for a cycle, and left alone

class Threader {
 public:
  Threader(const Function& fn, const Program& program, const FlowGraph& graph)
      : fn_(fn), distances_(fn, program, graph) {}

  const Inst& first_at(LabelId label) const { return fn_.code[position_of(label)]; }

  // Where the instruction at a position ends up if it goes to a label.
  LabelId destination(size_t position, LabelId label) const {
    const Inst& from = fn_.code[position];
    const bool must_reach = from.mode == Mode::relative &&
                            (reaches(position, label) || !distances_.allows(position, label));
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
    return std::min(skip_labels(fn_, distances_.position_of(label)), fn_.code.size() - 1);
  }

  bool reaches(size_t position, LabelId label) const {
    return distances_.slack(position, label) >= 0;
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
  Distances distances_;
};

}  // namespace

Rewritten thread_branches(const Function& fn, const Program& program, const Options& /*options*/) {
  Editor editor(fn, program);
  const Threader threader(fn, program, editor.graph());
  for (size_t i = 0; i < fn.code.size(); ++i) {
    const Inst& inst = fn.code[i];
    std::vector<LabelId> labels;
    for (const LabelId label : targets_of(inst, fn))
      labels.push_back(threader.destination(i, label));
    if (is_local_jump(inst) && is(threader.first_at(labels[0]), Op::rts)) {
      editor.replace(i, {{.op = Op::rts}});
    } else {
      editor.retarget(i, labels);
    }
  }
  return editor.finish();
}

}  // namespace xcc::mir
