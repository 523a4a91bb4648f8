// Deletes the instructions and block parameters that no store, call, volatile access, assembly
// block or branch depends on.
//
// Sound because they have no effect but their value, and perhaps undefined behaviour. Branches
// stay, so an endless loop stays endless. Runs after the passes that leave unused values behind.
#include "compiler/analysis/operations.h"
#include "compiler/analysis/uses.h"
#include "compiler/passes/editor.h"
#include "compiler/passes/scalar/passes.h"

namespace xcc {

using namespace ir;

static IdVector<ValueId, bool> find_needed(const Function& fn, const Cfg& cfg) {
  std::vector<ValueId> work = fn[kEntry].parameters;
  for (const BlockId block : cfg.order()) {
    for (const ValueId id : fn[block].insts) {
      if (may_store(fn[id].op) || fn[id].is_volatile) work.push_back(id);
    }
    if (fn[block].terminator.value) work.push_back(fn[block].terminator.value);
  }
  const auto incoming = incoming_values(fn, cfg);
  IdVector<ValueId, bool> needed(fn.values.size());
  while (!work.empty()) {
    const ValueId id = work.back();
    work.pop_back();
    if (needed[id]) continue;
    needed[id] = true;
    work.insert(work.end(), fn[id].operands.begin(), fn[id].operands.end());
    for (const Incoming& source : incoming[id]) work.push_back(source.value);
  }
  return needed;
}

PassResult remove_dead_code(const Function& fn, PassContext& context) {
  Editor editor(fn, context);
  const auto needed = find_needed(fn, editor.cfg());
  for (const ValueId id : fn.values.ids()) {
    if (editor.cfg().block_of(id) && !needed[id]) editor.remove(id);
  }
  return editor.finish();
}

}  // namespace xcc
