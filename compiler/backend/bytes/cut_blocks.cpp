// Cuts a very long block into several. A proof starts afresh at each block, so this keeps its goals
// small; and it bounds the work of ordering and searching a block.
//
// Sound because the same instructions run in the same order. Runs last before selection, and again,
// cutting finely, on a function whose selection was not proved.
#include <algorithm>

#include "compiler/backend/bytes/passes.h"

namespace xcc::backend {

using namespace ir;

// Where the new blocks start, last first. Only bytes and whole pointers cross a cut, never a carry.
static std::vector<ValueId> find_cuts(const Function& fn, BlockId block, size_t length) {
  std::vector<ValueId> cuts;
  std::set<ValueId> waiting;  // values that are used below and not yet defined
  const auto use = [&](ValueId id) {
    if (fn[id].type != kI8 && is_pure(fn[id].op) && !is_constant(fn[id].op)) waiting.insert(id);
  };
  const std::vector<ValueId>& insts = fn[block].insts;
  const std::set own(insts.begin(), insts.end());
  if (own.contains(fn[block].terminator.value)) use(fn[block].terminator.value);
  for (size_t i = insts.size(), end = i; i-- > length;) {
    waiting.erase(insts[i]);
    for (const ValueId operand : fn[insts[i]].operands) {
      if (own.contains(operand)) use(operand);
    }
    const bool has_carry =
        std::ranges::any_of(waiting, [&](ValueId id) { return fn[id].type == kI1; });
    if (end - i < length || has_carry || (!waiting.empty() && end - i < 2 * length)) continue;
    cuts.push_back(insts[end = i]);
  }
  return cuts;
}

static PassResult cut(const Function& fn, PassContext& context, size_t length) {
  const auto is_long = [&](const Block& block) { return block.insts.size() > 2 * length; };
  if (std::ranges::none_of(fn.blocks, is_long)) return std::nullopt;
  Editor editor(fn, context);
  for (const BlockId block : editor.cfg().order()) {
    for (const ValueId start : find_cuts(fn, block, length)) {
      const BlockId rest = editor.split_before(block, start);
      editor.fn()[block].terminator = {
          .kind = Terminator::Kind::jump, .edges = {{rest}}, .line = fn[start].line};
      editor.mark_changed();
    }
  }
  return editor.finish();
}

PassResult cut_blocks(const Function& fn, PassContext& context) { return cut(fn, context, 64); }

PassResult cut_blocks_finely(const Function& fn, PassContext& context) {
  return cut(fn, context, 4);
}

}  // namespace xcc::backend
