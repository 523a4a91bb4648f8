// Moves a quotient up to the remainder of the same operands, or the other way round, so that one
// call of the routine, or one set of lookups, gives both.
//
// Sound because the two are defined for the same operands, so the earlier one vouches for the
// later. Runs before reduce-strength, and again after sink, which can part them.
#include <algorithm>
#include <tuple>

#include "compiler/analysis/operations.h"
#include "compiler/passes/arithmetic/passes.h"
#include "compiler/passes/editor.h"

namespace xcc {

using namespace ir;

PassResult pair_divisions(const Function& fn, PassContext& context) {
  if (std::ranges::count_if(fn.values, is_division, &Inst::op) < 2) return std::nullopt;
  Editor editor(fn, context);
  const Cfg& cfg = editor.cfg();
  std::map<std::tuple<bool, std::vector<ValueId>>, ValueId> latest;
  for (const BlockId block : cfg.order()) {
    for (const ValueId id : fn[block].insts) {
      const Inst& inst = fn[id];
      if (!is_division(inst.op)) continue;
      ValueId& partner = latest[{heeds_sign(inst.op), inst.operands}];
      const BlockId home = partner ? cfg.block_of(partner) : block;
      if (home == block || !cfg.dominates(home, block)) {
        partner = id;
        continue;
      }
      std::erase(editor.fn()[block].insts, id);
      std::vector<ValueId>& insts = editor.fn()[home].insts;
      insts.insert(std::ranges::find(insts, partner) + 1, id);
      editor.mark_changed();
    }
  }
  return editor.finish();
}

}  // namespace xcc
