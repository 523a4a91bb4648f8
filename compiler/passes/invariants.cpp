#include "compiler/passes/invariants.h"

namespace xcc {

using namespace ir;

void add_invariants(Editor& editor, BlockId block, ValueId value, const Range& range) {
  const Type type = editor.fn()[value].type;
  const auto constant = [&](Wide bits) { return editor.fn().constant(type, bits); };
  const auto require = [&](Op op, ValueId left, ValueId right) {
    editor.add_invariant(block, editor.ghost(op, kI1, {left, right}));
  };
  const auto bound = [&](Op op, Interval bounds, Interval implied) {
    if (bounds.low != implied.low) require(op, constant(bounds.low), value);
    if (bounds.high != implied.high) require(op, value, constant(bounds.high));
  };
  if (range.is_empty()) return editor.add_invariant(block, editor.fn().constant(kI1, 0));
  bound(Op::ule, range.as_unsigned, Range::full(type.width).as_unsigned);
  const Range implied = Range::between(type.width, range.as_unsigned.low, range.as_unsigned.high);
  bound(Op::sle, range.as_signed, implied.as_signed);
  if (const uint64_t zeros = range.zeros & ~implied.zeros)
    require(Op::eq, editor.ghost(Op::and_, type, {value, constant(zeros)}), constant(0));
}

void add_range_invariants(Editor& editor, const Ranges& ranges, std::vector<ValueId> relied_on) {
  if (!editor.needs_witness()) return;
  for (const auto& [block, value, range] : ranges.support(std::move(relied_on)))
    add_invariants(editor, block, value, range);
}

void keep_range(Editor& editor, const Ranges& ranges, ValueId value) {
  if (!editor.needs_witness() || editor.source()[value].type.is_pointer) return;
  for (const BlockId below : editor.cfg().dominated(editor.cfg().block_of(value)))
    add_invariants(editor, below, value, ranges.of(value));
}

}  // namespace xcc
