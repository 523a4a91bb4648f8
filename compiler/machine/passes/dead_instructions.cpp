// Deletes instructions whose results are never read, and stores to locals that are not read again.
//
//     lda @p              lda @p
//     sta @dead    =>     rts
//     ldx #0
//     rts
//
// Sound because such an instruction changes only registers, flags and private bytes that are
// written again, or forgotten, before anything reads them. Volatile accesses always stay.
// Runs after register tracking, which leaves stores behind when it deletes the loads.
#include "compiler/machine/passes.h"

namespace xcc::mir {

static bool is_dead(const Inst& inst, const Liveness& liveness, const Liveness::State& after) {
  const Effects effects = effects_of(inst);
  if (inst.kind != Inst::Kind::instruction || inst.is_volatile || effects.has_other) return false;
  if (!(effects.writes & after.registers).empty()) return false;
  const auto slot = liveness.slot_written(inst);
  return !effects.writes_memory || (slot && !after.slots.contains(*slot));
}

Rewritten dead_instructions(const Function& fn, const Program& program,
                            const Options& /*options*/) {
  Editor editor(fn, program);
  const Liveness& liveness = editor.liveness();
  for (const size_t block : editor.graph().postorder) {
    Liveness::State live = liveness.after(block);
    for (size_t i = editor.graph().blocks[block].end; i-- > editor.graph().blocks[block].begin;) {
      if (is_dead(fn.code[i], liveness, live)) {
        editor.erase_dead(i);
      } else {
        liveness.step_back(fn.code[i], live);
      }
    }
  }
  return editor.finish();
}

}  // namespace xcc::mir
