// Steps an index from the one before it instead of from their common base, since all indexes
// through a pointer must take their turn in Y.
//
//     %j = add i8 %i, 1                %j = add i8 %i, 1
//     %k = add i8 %i, 2         =>     %k = add i8 %j, 1
//
// Sound because addition is associative. Runs just before the split, as simplification works the
// other way.
#include <algorithm>

#include "compiler/analysis/uses.h"
#include "compiler/backend/bytes/passes.h"
#include "semantics/domain/bits.h"

namespace xcc::backend {

using namespace ir;

PassResult chain_indexes(const Function& fn, PassContext& context) {
  Editor editor(fn, context);
  const Cfg& cfg = editor.cfg();
  const Uses uses(fn, cfg);
  const auto offset_of = [&](ValueId sum) { return as_signed(fn[fn[sum].operands[1]].imm, 8); };
  std::map<ValueId, ValueId> latest;  // for each base, the last sum that was an index
  for (const BlockId block : cfg.order()) {
    for (const ValueId id : fn[block].insts) {
      const Inst& sum = fn[id];
      if (sum.op != Op::add || sum.type != kI8 || !fn.known(sum.operands[1])) continue;
      ValueId& before = latest[sum.operands[0]];
      const int64_t step = before ? offset_of(id) - offset_of(before) : 0;
      if (before && std::abs(step) < std::min<int64_t>(std::abs(offset_of(id)), 3) &&
          cfg.dominates(cfg.block_of(before), block)) {
        const ValueId distance = editor.fn().constant(kI8, step);
        editor.fn()[id].operands = {before, distance};
        editor.mark_changed();
      }
      const auto is_index = [&](const Use& use) {
        return use.user && is_access(fn[use.user].op) && fn[use.user].index() == id &&
               !is_constant(fn[fn[use.user].pointer()].op);
      };
      if (std::ranges::any_of(uses.of(id), is_index)) before = id;
    }
  }
  return editor.finish();
}

}  // namespace xcc::backend
