// Branches round the high bytes of a long variable when they only take a carry, which is seldom.
//
//     %b2 = adc %a2, 0, %carry                   branch %carry, more, done(%a2, %a3)
//     %b3 = adc %a3, 0, %further       =>      more:
//                                                %b2 = adc %a2, 0, 1 ...
//
// Sound because adding a carry of 0 changes nothing. Runs when the bytes have been simplified.
#include <algorithm>
#include <ranges>

#include "compiler/analysis/uses.h"
#include "compiler/backend/bytes/passes.h"
#include "compiler/passes/editing/heat.h"

namespace xcc::backend {

using namespace ir;

namespace {

// Lowest first. Each carry goes into the sum at its position.
struct Chain {
  std::vector<ValueId> carries, sums;
};

bool takes_only_carry(const Function& fn, ValueId id) {
  return fn.known(fn[id].operands[1]) == 0 && fn[fn[id].operands[0]].op == Op::parameter;
}

// Empty unless the carries and the old bytes have no other uses, so that all can be done in place.
Chain chain_from(const Function& fn, const Cfg& cfg, const Uses& uses, ValueId carry) {
  const auto user_of = [&](Op op) {
    const auto found = std::ranges::find_if(uses.of(carry), [&](const Use& use) {
      return use.user && use.block == cfg.block_of(carry) && fn[use.user].op == op;
    });
    return found == uses.of(carry).end() ? ValueId{} : found->user;
  };
  for (Chain chain;;) {
    const ValueId sum = user_of(Op::adc), next = user_of(Op::adc_carry);
    const size_t users = next ? 2 : 1;
    if (!sum || !takes_only_carry(fn, sum) || uses.count(carry) != users ||
        uses.count(fn[sum].operands[0]) != users || (next && fn[next].operands != fn[sum].operands))
      return {};
    // The checker would have to follow further arithmetic along both ways, with no hints.
    const auto computes_on = [&](const Use& use) {
      return use.user && use.block == cfg.block_of(sum) && is_pure(fn[use.user].op);
    };
    if (std::ranges::any_of(uses.of(sum), computes_on)) return {};
    chain.carries.push_back(std::exchange(carry, next));
    chain.sums.push_back(sum);
    if (!next) return chain;
  }
}

void skip(Editor& editor, BlockId block, const Chain& chain) {
  Function& fn = editor.fn();
  const SourceLine line = fn[chain.sums[0]].line;
  const BlockId rest = editor.split_before(block, chain.sums[0]), arm = fn.blocks.add({});
  Edge skipped{rest}, carried{rest};
  fn[arm].terminator.line = line;
  editor.move_to_end(arm);
  ValueId carry = fn.constant(kI1, 1);
  for (size_t i = 0; i < chain.sums.size(); ++i) {
    const ValueId old = editor.source()[chain.sums[i]].operands[0];
    const std::vector operands{old, fn.constant(kI8, 0), carry};
    skipped.arguments.push_back(old);
    carried.arguments.push_back(editor.emit(Op::adc, kI8, operands));
    editor.replace(chain.sums[i], fn.add_parameter(rest, kI8));
    if (i + 1 == chain.sums.size()) break;
    carry = editor.emit(Op::adc_carry, kI1, operands);
    editor.remove(chain.carries[i + 1]);
  }
  fn[arm].terminator = {.kind = Terminator::Kind::jump, .edges = {carried}, .line = line};
  fn[block].terminator = {.kind = Terminator::Kind::branch,
                          .value = chain.carries[0],
                          .edges = {{arm}, skipped},
                          .line = line};
}

}  // namespace

PassResult skip_carries(const Function& fn, PassContext& context) {
  Editor editor(fn, context);
  const Uses uses(fn, editor.cfg());
  const Heat heat(fn, editor.cfg(), context);
  for (const BlockId block : editor.cfg().order()) {
    if (heat.runs(block) < kHotRuns) continue;
    // Each branch doubles the paths that the checker follows through the block.
    unsigned allowed = 4;
    // From the end, so that the chains still to come stay in the block.
    for (const ValueId id : fn[block].insts | std::views::reverse) {
      if (fn[id].op != Op::adc_carry || takes_only_carry(fn, id) || allowed == 0) continue;
      const Chain chain = chain_from(fn, editor.cfg(), uses, id);
      // Selection does as well with a single byte.
      if (chain.sums.size() < 2 || std::ranges::count(editor.fn()[block].insts, chain.sums[0]) == 0)
        continue;
      skip(editor, block, chain);
      --allowed;
    }
  }
  return editor.finish();
}

}  // namespace xcc::backend
