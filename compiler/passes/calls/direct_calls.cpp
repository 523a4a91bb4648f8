// Turns a call through a pointer that is a function's address into a call of that function.
//
// Sound because both run the same function. Runs after inlining and narrow-shared, which bring such
// addresses to their calls; the callee can then be private, and be inlined in turn.
#include <algorithm>

#include "compiler/passes/calls/direct_call.h"
#include "compiler/passes/calls/passes.h"
#include "compiler/passes/editor.h"

namespace xcc {

using namespace ir;

PassResult direct_calls(const Function& fn, PassContext& context) {
  const auto is_wanted = [&](const Inst& inst) {
    if (inst.op != Op::call_indirect) return false;
    const Inst& pointer = fn[inst.operands[0]];
    return pointer.op == Op::address && pointer.imm == 0 &&
           can_call_directly(context.module, fn, inst, pointer.symbol);
  };
  if (std::ranges::none_of(fn.values, is_wanted)) return std::nullopt;
  Editor editor(fn, context);
  for (Inst& call : editor.fn().values) {
    if (is_wanted(call)) call = as_direct_call(call, fn[call.operands[0]].symbol);
  }
  editor.mark_changed();
  return editor.finish();
}

}  // namespace xcc
