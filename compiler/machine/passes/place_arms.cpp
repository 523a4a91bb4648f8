// Moves a short block that only a far branch reaches to just behind that branch.
//
//     bmi arm              bpl rest
//   rest:                arm:
//     ...          =>      ldy #0
//   arm:                   jmp join
//     ldy #0             rest:
//     jmp join             ...
//
// The linker would write the far branch as a branch over a jump, so this saves that jump's three
// bytes and three cycles. It is not done if some other branch would then no longer reach.
// Sound because both forms run the same instructions for each value of the flag.
// Runs when the code has its final length.
#include "compiler/machine/distances.h"
#include "compiler/machine/passes.h"

namespace xcc::mir {
namespace {

constexpr int64_t kLongestArm = 32;

class ArmPlacer {
 public:
  ArmPlacer(const Function& fn, const Program& program)
      : fn_(fn),
        editor_(fn, program),
        distances_(fn, program, editor_.graph()),
        entries_(editor_.graph().count_entries()) {}

  Rewritten run() {
    for (size_t i = 0; i < fn_.code.size(); ++i) {
      const Inst& branch = fn_.code[i];
      if (branch.mode != Mode::relative || distances_.slack(i, branch.operand.label) >= 0) continue;
      const size_t block = editor_.graph().block_of[branch.operand.label];
      const FlowGraph::Block& arm = editor_.graph().blocks[block];
      const int64_t size = distances_.between(arm.begin, arm.end);
      if (entries_[block] == 1 && !falls_through(fn_.code[arm.end - 1]) && size <= kLongestArm &&
          distances_.make_room(i, size))
        move(arm, i);
    }
    return editor_.finish();
  }

 private:
  void move(const FlowGraph::Block& arm, size_t branch) {
    const Operand rest{.label = editor_.new_label()};
    editor_.replace(
        branch,
        {{.op = opposite_branch(fn_.code[branch].op), .mode = Mode::relative, .operand = rest}});
    for (size_t i = arm.begin; i < arm.end; ++i) {
      editor_.append(branch, fn_.code[i]);
      editor_.erase(i);
    }
    editor_.append(
        branch,
        {.kind = Inst::Kind::label, .operand = rest, .frequency = fn_.code[branch].frequency});
  }

  const Function& fn_;
  Editor editor_;
  Distances distances_;
  std::vector<size_t> entries_;
};

}  // namespace

Rewritten place_arms(const Function& fn, const Program& program, const Options& /*options*/) {
  return ArmPlacer(fn, program).run();
}

}  // namespace xcc::mir
