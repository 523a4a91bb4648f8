#include "compiler/analysis/range.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "semantics/ir/meaning.h"

namespace xcc {
namespace {

using ir::Op;

bool holds(const Range& range, Bits bits) {
  const Wide number = as_signed(bits.value, bits.width);
  return Interval{bits.value, bits.value}.is_within(range.as_unsigned.low,
                                                    range.as_unsigned.high) &&
         Interval{number, number}.is_within(range.as_signed.low, range.as_signed.high) &&
         (bits.value & range.zeros) == 0;
}

// Near zero or near the ends of the signed order, where ranges wrap.
Bits some_bits(unsigned width) {
  const uint64_t near = *rc::gen::element<uint64_t>(0, 0, uint64_t{1} << (width - 1), 200);
  return Integers::constant(width, near + *rc::gen::inRange(-12, 24));
}

Range some_range_with(Bits bits) {
  const Range single = Range::exactly(bits.width, bits.value);
  if (*rc::gen::inRange(0, 3) == 0) return single;
  return tightened(join(single, Range::exactly(bits.width, some_bits(bits.width).value)));
}

TEST(Range, HoldsEveryResultOfAnOperation) {
  EXPECT_TRUE(rc::check([] {
    Integers integers;
    const ir::Meaning meaning(integers);
    const unsigned width = *rc::gen::element(8, 16, 32, 64);
    for (auto op = Op::add; op <= Op::extract; op = static_cast<Op>(static_cast<int>(op) + 1)) {
      std::vector<Bits> operands{some_bits(width), some_bits(width)};
      ir::Inst inst{.op = op, .type = is_comparison(op) ? ir::kI1 : ir::Type::integer(width)};
      if (op == Op::zext || op == Op::sext) operands = {some_bits(width / 2)};
      if (op == Op::extract) {
        inst = {.op = op,
                .type = ir::Type::integer(width / 2),
                .imm = *rc::gen::inRange(0U, width / 2)};
        operands.pop_back();
      }
      if (meaning.is_defined(inst, operands).value == 0) continue;
      std::vector<Range> ranges;
      ranges.reserve(operands.size());
      for (const Bits operand : operands) ranges.push_back(some_range_with(operand));
      RC_LOG() << name_of(op) << ' ';
      RC_ASSERT(holds(evaluate(inst, ranges),
                      meaning.evaluate(inst, operands, [](SymbolId) { return Bits{}; })));
    }
  }));
}

}  // namespace
}  // namespace xcc
