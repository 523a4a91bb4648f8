// Starts a chain of additions or bitwise operations with the operand that was just computed, so
// that it need not leave the accumulator while the others are combined.
//
//     (a ^ b) ^ (c << 1)     =>     ((c << 1) ^ a) ^ b
//
// Sound because the operations are associative and commutative. Runs after value numbering, so that
// it takes apart no sum that has other uses.
#include "compiler/analysis/cost.h"
#include "compiler/analysis/operations.h"
#include "compiler/analysis/uses.h"
#include "compiler/passes/editor.h"
#include "compiler/passes/scalar/passes.h"

namespace xcc {

using namespace ir;

PassResult order_chains(const Function& fn, PassContext& context) {
  constexpr size_t kLongestChain = 8;
  Editor editor(fn, context);
  const Uses uses(fn, editor.cfg());
  const auto is_only_for_this = [&](ValueId id) {
    return editor.cfg().block_of(id) == editor.block() && uses.count(id) == 1;
  };
  const auto is_fresh = [&](ValueId id) {
    return is_only_for_this(id) &&
           (fn[id].op == Op::parameter || (is_pure(fn[id].op) && estimated_size(fn, fn[id]) > 0));
  };
  // The operands of a chain that are all in memory or constant; or else nothing.
  const auto waiting_in = [&](ValueId chain, Op op) {
    std::vector<ValueId> operands{chain};
    for (size_t i = 0; i < operands.size() && operands.size() <= kLongestChain;) {
      const Inst& link = fn[operands[i]];
      if (link.op == op && is_only_for_this(operands[i])) {
        operands[i] = link.operands[0];
        operands.insert(operands.begin() + static_cast<ptrdiff_t>(i) + 1, link.operands[1]);
      } else if (is_fresh(operands[i++])) {
        return std::vector<ValueId>{};
      }
    }
    return operands;
  };
  editor.rewrite_all([&](ValueId id) {
    const Inst& inst = fn[id];
    if (inst.op != Op::add && !is_bitwise(inst.op)) return ValueId{};
    for (const unsigned side : {0, 1}) {
      if (inst.type == kI1 || !is_fresh(inst.operands[side])) continue;
      const std::vector<ValueId> waiting = waiting_in(inst.operands[1 - side], inst.op);
      if (waiting.size() < 2) continue;
      ValueId total = editor.resolve(inst.operands[side]);
      for (const ValueId operand : waiting)
        total = editor.emit(inst.op, inst.type, {total, editor.resolve(operand)});
      return total;
    }
    return ValueId{};
  });
  return editor.finish();
}

}  // namespace xcc
