// Deletes a store whose bytes are overwritten, or die with the function, later in its block; and
// every store to a local that is never read, along with the local.
//
// Sound because nothing can read the stored bytes. Volatile stores stay, and calls and assembly
// count as reading everything. Runs after load forwarding, which takes away the readers.
#include <algorithm>
#include <ranges>
#include <set>

#include "compiler/analysis/operations.h"
#include "compiler/analysis/uses.h"
#include "compiler/passes/editing/memory_facts.h"
#include "compiler/passes/memory/passes.h"

namespace xcc {

using namespace ir;

static constexpr size_t kMostRemembered = 32;

static void remove_overwritten(Editor& editor, const Aliasing& aliasing, const SymbolTable& symbols,
                               BlockId block) {
  const Function& fn = editor.source();
  std::vector<Location> overwritten, dying;
  if (fn[block].terminator.kind == Terminator::Kind::return_) {
    for (const SymbolId local : fn.locals | std::views::take(kMostRemembered)) {
      if (!symbols[local].is_exposed) dying.push_back({.object = local, .size = 0x10000});
    }
  }
  for (const ValueId id : fn[block].insts | std::views::reverse) {
    const Inst& inst = fn[id];
    for (auto* unread : {&overwritten, &dying}) {
      std::erase_if(*unread, [&](const Location& where) {
        return is_opaque(inst.op) || aliasing.may_read(inst, where);
      });
    }
    if (inst.op != Op::store || inst.is_volatile) continue;
    const Location where = aliasing.location(inst);
    if (std::ranges::any_of(overwritten,
                            [&](const Location& later) { return later.covers(where); }) ||
        std::ranges::count(dying, where.object, &Location::object) != 0) {
      editor.remove(id);
      continue;
    }
    if (overwritten.size() == kMostRemembered) overwritten.erase(overwritten.begin());
    overwritten.push_back(where);
  }
}

// Collects what is computed from an address, if all that it leads to is plain stores.
static bool is_only_written(const Function& fn, const Uses& uses, ValueId address,
                            std::vector<ValueId>& users) {
  for (std::vector<ValueId> work{address}; !work.empty();) {
    const ValueId pointer = work.back();
    work.pop_back();
    for (const auto& [block, user] : uses.of(pointer)) {
      if (!user || fn[user].is_volatile) return false;
      if (fn[user].op != Op::store && fn[user].op != Op::ptr_add) return false;
      if (fn[user].op == Op::ptr_add) work.push_back(user);
      users.push_back(user);
    }
  }
  return true;
}

static void remove_unread_locals(Editor& editor, const SymbolTable& symbols) {
  const Function& fn = editor.source();
  std::map<SymbolId, std::vector<ValueId>> unread;
  for (const SymbolId local : fn.locals) {
    if (!symbols[local].is_exposed) unread[local];
  }
  const Uses uses(fn, editor.cfg());
  for (const ValueId id : fn.values.ids()) {
    const auto found = unread.find(fn[id].symbol);
    if (found == unread.end()) continue;
    if (fn[id].op != Op::address || !is_only_written(fn, uses, id, found->second))
      unread.erase(found);
  }
  for (const auto& [local, users] : unread) {
    for (const ValueId id : users) editor.remove(id);
    editor.mark_changed();
  }
  std::erase_if(editor.fn().locals, [&](SymbolId local) { return unread.contains(local); });
}

PassResult remove_dead_stores(const Function& fn, PassContext& context) {
  Editor editor(fn, context);
  const Aliasing aliasing = aliasing_of(editor, context);
  for (const BlockId block : editor.cfg().order())
    remove_overwritten(editor, aliasing, context.module.symbols, block);
  remove_unread_locals(editor, context.module.symbols);
  return editor.finish();
}

}  // namespace xcc
