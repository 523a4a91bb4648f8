// Drops a push and its pull where A needs no saving, or saves it in a dead register instead.
//
//     pha                 tay
//     txa          =>     txa           (if Y is dead)
//     adc #1              adc #1
//     tax                 tax
//     pla                 tya
//
// Sound because nothing between the two can see the stack, and a byte that has been pulled is free
// for any interrupt to overwrite.
// Runs after dead instructions, which can empty the space between them.
#include "compiler/peep/passes/passes.h"

namespace xcc::peep {

using mir::Op;
using mir::Registers;
using enum mir::Register;

static void replace_pair(mir::Editor& editor, size_t push, size_t pull,
                         const mir::Effects& between) {
  const Registers live = editor.live_after(pull), flags{n, z};
  const bool needs_flags = !(live & flags).empty();
  if (!between.writes.contains(a) || (!live.contains(a) && !needs_flags)) {
    editor.erase(push);
    editor.erase(pull);
    if (needs_flags) editor.replace(pull, {{.op = Op::ora, .mode = mir::Mode::immediate}});
    return;
  }
  const Registers taken = live | between.reads | between.writes;
  if (!(editor.live_after(push) & flags).empty() || (taken.contains(x) && taken.contains(y)))
    return;
  editor.replace(push, {{.op = taken.contains(y) ? Op::tax : Op::tay}});
  editor.replace(pull, {{.op = taken.contains(y) ? Op::txa : Op::tya}});
}

mir::Rewritten stack_pairs(const mir::Function& fn, const mir::Program& program,
                           const Options& /*options*/) {
  mir::Editor editor(fn, program);
  constexpr size_t kNone = SIZE_MAX;
  size_t push = kNone;
  mir::Effects between;
  for (size_t i = 0; i < fn.code.size(); ++i) {
    const mir::Inst& inst = fn.code[i];
    const mir::Effects effects = mir::effects_of(inst);
    if (push != kNone && is(inst, Op::pla)) replace_pair(editor, push, i, between);
    between = {between.reads | effects.reads, between.writes | effects.writes};
    if (is(inst, Op::pha)) {
      push = i;
      between = {};
    } else if (effects.has_other || inst.kind != mir::Inst::Kind::instruction ||
               (inst.is_volatile && inst.mode != mir::Mode::absolute)) {
      push = kNone;
    }
  }
  return editor.finish();
}

}  // namespace xcc::peep
