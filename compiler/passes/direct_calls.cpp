// Turns a call through a pointer that is a function's address into a call of that function.
//
// Sound because both run the same function. Runs after inlining and narrow-shared, which bring such
// addresses to their calls; the callee can then be private, and be inlined in turn.
#include <algorithm>
#include <span>

#include "compiler/passes/module_passes.h"

namespace xcc {

using namespace ir;

// A call with the wrong types is undefined only if it runs, so it has to stay.
static bool can_be_direct(const Module& module, const Function& fn, const Inst& call) {
  if (call.op != Op::call_indirect) return false;
  const Inst& pointer = fn[call.operands[0]];
  const auto found = module.functions.find(pointer.symbol);
  if (pointer.op != Op::address || pointer.imm != 0 || found == module.functions.end())
    return false;
  const Function& callee = found->second;
  return callee.kind == Function::Kind::ordinary && callee.result == call.type &&
         std::ranges::equal(
             std::span(call.operands).subspan(1), callee[kEntry].parameters, {},
             [&](ValueId id) { return fn[id].type; }, [&](ValueId id) { return callee[id].type; });
}

PassResult direct_calls(const Function& fn, PassContext& context) {
  const auto is_wanted = [&](const Inst& inst) { return can_be_direct(context.module, fn, inst); };
  if (std::ranges::none_of(fn.values, is_wanted)) return std::nullopt;
  Editor editor(fn, context);
  for (Inst& call : editor.fn().values) {
    if (!is_wanted(call)) continue;
    call.op = Op::call;
    call.symbol = fn[call.operands[0]].symbol;
    call.operands.erase(call.operands.begin());
  }
  editor.mark_changed();
  return editor.finish();
}

}  // namespace xcc
