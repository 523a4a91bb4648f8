// Once a variable has been stepped, describes its later uses by the new value, so that the old one
// dies and both can share a place.
//
//     %next = ptr_add %p, 1                 %next = ptr_add %p, 1
//     ...                           =>      ...
//     %v = load %p offset 1                 %v = load %next
//     %done = eq %p, 7                      %done = eq %next, 8
//
// Sound because adding a constant can be undone exactly, also when it wraps.
// Runs just before the split, as simplification works the other way.
#include <algorithm>

#include "compiler/analysis/operations.h"
#include "compiler/analysis/uses.h"
#include "compiler/backend/bytes/passes.h"

namespace xcc::backend {

using namespace ir;

static bool adds_constant(const Function& fn, const Inst& inst) {
  return (inst.op == Op::add || inst.op == Op::ptr_add) && fn.known(inst.operands[1]);
}

static bool compares_with_constant(const Function& fn, const Inst& inst) {
  return is_equality(inst.op) && fn.known(inst.operands[1]);
}

static bool can_follow(const Function& fn, ValueId user, ValueId old, uint64_t step) {
  if (!user) return false;
  const Inst& inst = fn[user];
  if (adds_constant(fn, inst) || compares_with_constant(fn, inst)) return true;
  // The offset of an access is free only while it is small and positive.
  return is_access(inst.op) && inst.pointer() == old &&
         std::ranges::count(inst.operands, old) == 1 && ((inst.imm - step) & 0xFFFF) < 0x80;
}

static void follow(Function& fn, ValueId user, ValueId next, uint64_t step) {
  if (is_access(fn[user].op)) {
    fn[user].operands[fn[user].pointer_position()] = next;
    fn[user].imm = (fn[user].imm - step) & 0xFFFF;
    return;
  }
  const Inst constant = fn[fn[user].operands[1]];
  const ValueId moved =
      fn.constant(constant.type, constant.imm + (is_comparison(fn[user].op) ? step : -step));
  fn[user].operands = {next, moved};
}

// A step that gives the variable its next value, and is not just a term of some expression.
static bool is_update(const Function& fn, const Uses& uses, ValueId id) {
  if (!adds_constant(fn, fn[id]) || is_constant(fn[fn[id].operands[0]].op)) return false;
  return std::ranges::any_of(uses.of(id), [&](const Use& use) {
    return use.user && (fn[use.user].op == Op::parameter ||
                        (fn[use.user].op == Op::store && fn[use.user].operands[0] == id));
  });
}

// Uses in the step's own block can be put before it, but for a test, which is wanted last.
static std::vector<ValueId> followers(const Editor& editor, const Uses& uses, ValueId next) {
  const Function& fn = editor.source();
  const ValueId old = fn[next].operands[0];
  const BlockId block = editor.cfg().block_of(next);
  std::vector<ValueId> later;
  for (const Use& use : uses.of(old)) {
    if (use.block == block) {
      if (use.user && compares_with_constant(fn, fn[use.user])) later.push_back(use.user);
    } else if (editor.cfg().dominates(block, use.block)) {
      if (!can_follow(fn, use.user, old, fn[fn[next].operands[1]].imm)) return {};
      later.push_back(use.user);
    }
  }
  return later;
}

PassResult follow_steps(const Function& fn, PassContext& context) {
  Editor editor(fn, context);
  const Uses uses(fn, editor.cfg());
  IdVector<ValueId, bool> is_stepped(fn.values.size());
  for (const BlockId block : editor.cfg().order()) {
    for (const ValueId next : fn[block].insts) {
      if (!is_update(fn, uses, next) || is_stepped[fn[next].operands[0]]) continue;
      is_stepped[fn[next].operands[0]] = true;
      std::vector<ValueId>& insts = editor.fn()[block].insts;
      for (const ValueId user : followers(editor, uses, next)) {
        follow(editor.fn(), user, next, fn[fn[next].operands[1]].imm);
        editor.mark_changed();
        if (editor.cfg().block_of(user) != block) continue;
        const auto test = std::ranges::find(insts, user), step = std::ranges::find(insts, next);
        if (test < step) std::rotate(test, step, step + 1);
      }
    }
  }
  return editor.finish();
}

}  // namespace xcc::backend
