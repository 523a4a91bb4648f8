// Moves a pure operation to the one later block that uses it, so that other paths skip it. Within a
// block it moves a step such as `p + 1` behind the last use of `p`, so that both can share a place,
// and a comparison next to the branch on it.
//
// Sound because a pure operation gives the same value wherever its operands are available. Runs
// last, as value numbering would not keep this order.
#include <algorithm>
#include <ranges>

#include "compiler/analysis/loops.h"
#include "compiler/analysis/operations.h"
#include "compiler/analysis/uses.h"
#include "compiler/passes/editor.h"
#include "compiler/passes/scalar/passes.h"

namespace xcc {

using namespace ir;

static bool is_step(const Function& fn, const Inst& inst) {
  return (inst.op == Op::add || inst.op == Op::ptr_add) && fn.known(inst.operands[1]);
}

// Users come first, so that a whole expression follows its root.
static void sink_to_users(Editor& editor, const Uses& uses) {
  Function& fn = editor.fn();
  const Cfg& cfg = editor.cfg();
  const Loops loops(fn, cfg);
  IdVector<ValueId, BlockId> moved_to(fn.values.size());
  const auto place = [&](const Use& use) {
    return use.user && moved_to[use.user] ? moved_to[use.user] : use.block;
  };
  for (const BlockId block : cfg.order() | std::views::reverse) {
    for (const ValueId id : editor.source()[block].insts | std::views::reverse) {
      if (!is_always_defined(fn, fn[id]) || uses.count(id) == 0) continue;
      const BlockId home = place(uses.of(id)[0]);
      if (home == block || loops.loop_of(home) != loops.loop_of(block)) continue;
      if (!std::ranges::all_of(uses.of(id), [&](const Use& use) { return place(use) == home; }))
        continue;
      moved_to[id] = home;
      editor.prepend(home, id);
      editor.mark_changed();
    }
    std::erase_if(fn[block].insts,
                  [&](ValueId id) { return moved_to[id] && moved_to[id] != block; });
  }
}

static void order_block(Editor& editor, const Uses& uses, BlockId block) {
  Function& fn = editor.fn();
  const std::vector<ValueId> before = std::exchange(fn[block].insts, {});
  std::map<ValueId, size_t> last_use;
  for (size_t i = 0; i < before.size(); ++i) {
    for (const ValueId operand : fn[before[i]].operands) last_use[operand] = i;
  }
  const ValueId tested = fn[block].terminator.value;
  std::map<ValueId, size_t> waiting;  // until that position has been passed
  std::vector<ValueId>& after = fn[block].insts;
  const auto release = [&](auto is_due) {
    std::erase_if(waiting, [&](const auto& item) {
      return is_due(item) && (after.push_back(item.first), true);
    });
  };
  for (size_t i = 0; i < before.size(); ++i) {
    const ValueId id = before[i];
    release([&](const auto& item) {
      return item.second < i || std::ranges::count(fn[id].operands, item.first) != 0;
    });
    if (is_step(fn, fn[id]) && last_use.at(fn[id].operands[0]) > i) {
      waiting[id] = last_use.at(fn[id].operands[0]);
    } else {
      after.push_back(id);
    }
  }
  release([](const auto&) { return true; });
  if (tested && is_comparison(fn[tested].op) && uses.count(tested) == 1 &&
      std::erase(after, tested) != 0)
    after.push_back(tested);
  if (after != before) editor.mark_changed();
}

PassResult sink(const Function& fn, PassContext& context) {
  Editor editor(fn, context);
  const Uses uses(fn, editor.cfg());
  sink_to_users(editor, uses);
  for (const BlockId block : editor.cfg().order()) order_block(editor, uses, block);
  return editor.finish();
}

}  // namespace xcc
