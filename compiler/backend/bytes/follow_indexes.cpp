// Lets the accesses of a block use an index that has already been stepped, where the step is wanted
// first: it is stored before them, or it would spoil the flags that the block's branch needs.
//
//     %next = add i8 %i, 1                  %next = add i8 %i, 1
//     store %next, @length          =>      store %next, @length
//     store %c, @buffer, %i                 store %c, @buffer-1, %next
//
// Sound because the access shows that the index is too small for the step to wrap. Runs just before
// the split, as simplification works the other way.
#include <algorithm>

#include "compiler/analysis/uses.h"
#include "compiler/backend/bytes/passes.h"

namespace xcc::backend {

using namespace ir;

// Whether the branch tests a byte that this block loads for being zero or negative.
static bool tests_a_load(const Function& fn, const Cfg& cfg, BlockId block) {
  const Terminator& end = fn[block].terminator;
  if (end.kind != Terminator::Kind::branch || !is_comparison(fn[end.value].op)) return false;
  const std::vector<ValueId>& sides = fn[end.value].operands;
  return fn.known(sides[1]) == 0 && fn[sides[0]].op == Op::load && cfg.block_of(sides[0]) == block;
}

// The accesses among `later` that use the old index; none if anything else there uses it.
static std::vector<ValueId> followers(const Function& fn, const SymbolTable& symbols, ValueId step,
                                      std::span<const ValueId> later) {
  const ValueId old = fn[step].operands[0];
  const uint64_t distance = fn[fn[step].operands[1]].imm;
  std::vector<ValueId> found;
  for (const ValueId id : later) {
    const Inst& inst = fn[id];
    if (id == step || std::ranges::count(inst.operands, old) == 0) continue;
    if (!is_access(inst.op) || inst.is_volatile || inst.index() != old ||
        std::ranges::count(inst.operands, old) != 1)
      return {};
    const Inst& base = fn[inst.pointer()];
    if (base.op != Op::address || !symbols[base.symbol].is_defined) return {};
    const auto start = static_cast<int16_t>(base.imm + inst.imm);
    if (int64_t{symbols[base.symbol].size} - start + static_cast<int64_t>(distance) > 256)
      return {};
    found.push_back(id);
  }
  return found;
}

PassResult follow_indexes(const Function& fn, PassContext& context) {
  constexpr size_t kLongestBlock = 64;
  Editor editor(fn, context);
  const Uses uses(fn, editor.cfg());
  for (const BlockId block : editor.cfg().order()) {
    if (fn[block].insts.size() > kLongestBlock) continue;
    std::vector<ValueId>& insts = editor.fn()[block].insts;
    for (const ValueId step : fn[block].insts) {
      const Inst& inst = fn[step];
      if (inst.op != Op::add || inst.type != kI8 || fn.known(inst.operands[1]).value_or(256) > 4)
        continue;
      const auto stores_it = [&](ValueId id) {
        return fn[id].op == Op::store && fn[id].operands[0] == step;
      };
      const auto is_handed_on = [&](const Use& use) {
        return use.user && fn[use.user].op == Op::parameter;
      };
      auto first = std::ranges::find_if(insts, stores_it);
      if (first == insts.end() && tests_a_load(fn, editor.cfg(), block) &&
          std::ranges::any_of(uses.of(step), is_handed_on)) {
        first = std::ranges::find_if(insts, [&](ValueId id) {
          return std::ranges::count(fn[id].operands, inst.operands[0]) != 0;
        });
      }
      const std::vector<ValueId> accesses =
          followers(editor.fn(), context.module.symbols, step, {first, insts.end()});
      for (const ValueId id : accesses) {
        editor.fn()[id].operands.back() = step;
        editor.fn()[id].imm = (fn[id].imm - fn[inst.operands[1]].imm) & 0xFFFF;
        editor.mark_changed();
      }
      const auto position = std::ranges::find(insts, step);
      if (!accesses.empty() && first < position) std::rotate(first, position, position + 1);
    }
  }
  return editor.finish();
}

}  // namespace xcc::backend
