// Turns a branch over a jump into the opposite branch.
//
//     bcc next            bcs other
//     jmp other    =>   next:
//   next:
//
// Sound because both forms go to the same place for each value of the flag. If `other` is out of
// a branch's reach, the linker writes the first form again, so nothing is lost.
// Runs after the clean-ups, which bring branches and jumps together.
#include "compiler/machine/distances.h"
#include "compiler/machine/passes.h"

namespace xcc::mir {

Rewritten invert_branches(const Function& fn, const Program& program, const Options& /*options*/) {
  Editor editor(fn, program);
  const Distances distances(fn, program, editor.graph());
  for (size_t i = 0; i + 2 < fn.code.size(); ++i) {
    const Inst &branch = fn.code[i], &jump = fn.code[i + 1], &next = fn.code[i + 2];
    const bool skips_one = branch.mode == Mode::relative && next.kind == Inst::Kind::label &&
                           next.operand == branch.operand;
    if (!skips_one || !is_local_jump(jump) || !distances.allows(i, jump.operand.label)) continue;
    editor.replace(
        i, {{.op = opposite_branch(branch.op), .mode = Mode::relative, .operand = jump.operand}});
    editor.erase(i + 1);
  }
  return editor.finish();
}

}  // namespace xcc::mir
