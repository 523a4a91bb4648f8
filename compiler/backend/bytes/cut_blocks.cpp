// Cuts a very long block into several. A proof starts afresh at each block, so this keeps its goals
// small; and it bounds the work of ordering and searching a block.
//
// Sound because the same instructions run in the same order. Runs last before selection, and again,
// cutting finely, on a function for which a step that must be taken was not proved.
#include <algorithm>
#include <set>

#include "compiler/backend/bytes/passes.h"

namespace xcc::backend {

using namespace ir;

// A piece has about so many instructions, and is cut at kMostLengths times as many at the latest.
static constexpr size_t kUsualLength = 64, kFineLength = 4, kMostLengths = 8;

// The byte and the carry of one 6502 instruction are two of the IR.
static bool gives_carry_of(const Inst& inst, const Inst& before) {
  return inst.type == kI1 && !inst.operands.empty() && !before.operands.empty() &&
         inst.operands[0] == before.operands[0];
}

// Where the new blocks start, last first. If it can be helped no word crosses a cut, and above all
// no carry.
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
    if (end - i < length) continue;
    const bool has_carry =
        gives_carry_of(fn[insts[i]], fn[insts[i - 1]]) ||
        std::ranges::any_of(waiting, [&](ValueId id) { return fn[id].type == kI1; });
    if (end - i >= length * (has_carry ? kMostLengths : waiting.empty() ? 1 : 2))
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

PassResult cut_blocks(const Function& fn, PassContext& context) {
  return cut(fn, context, kUsualLength);
}

PassResult cut_blocks_finely(const Function& fn, PassContext& context) {
  return cut(fn, context, kFineLength);
}

}  // namespace xcc::backend
