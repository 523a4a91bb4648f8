// Turns a call that only a return follows into a jump, which saves nine cycles and two bytes of
// stack.
//
//     jsr @f       =>     jmp @f
//     rts
//
// Sound because the callee's RTS then goes where ours would have gone, with the same registers.
// The linker keeps the caller's frame alive across a jump as it does across a call.
// Runs late, when the instructions between calls and returns have gone.
#include "compiler/machine/passes.h"
#include "semantics/ir/handlers.h"

namespace xcc::mir {

Rewritten tail_calls(const Function& fn, const Program& program, const Options& /*options*/) {
  if (ir::is_handler(fn.kind)) return std::nullopt;  // its RTS stands for its way out
  Editor editor(fn, program);
  for (size_t i = 0; i < fn.code.size(); ++i) {
    Inst call = fn.code[i];
    if (!is(call, Op::jsr) || !call.operand.symbol) continue;
    // A naked function may look at its return address.
    const auto callee = program.functions.find(call.operand.symbol);
    if (callee != program.functions.end() && callee->second.kind == ir::Function::Kind::naked)
      continue;
    const size_t next = skip_labels(fn, i + 1);
    if (next == fn.code.size() || !is(fn.code[next], Op::rts)) continue;
    call.op = Op::jmp;
    editor.replace(i, {call});
    if (next == i + 1) editor.erase(next);
  }
  return editor.finish();
}

}  // namespace xcc::mir
