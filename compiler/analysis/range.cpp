#include "compiler/analysis/range.h"

#include <algorithm>
#include <bit>

#include "compiler/analysis/operations.h"
#include "semantics/domain/bits.h"

namespace xcc {

using namespace ir;

static Wide power(unsigned exponent) { return Wide{1} << exponent; }

static Interval common(Interval a, Interval b) {
  return {std::max(a.low, b.low), std::min(a.high, b.high)};
}

static Interval hull(Interval a, Interval b) {
  if (a.low > a.high || b.low > b.high) return a.low > a.high ? b : a;
  return {std::min(a.low, b.low), std::max(a.high, b.high)};
}

// The part of `window` that holds the wrapped members of `numbers`, which it overlaps or adjoins.
static Interval seen_in(Interval window, Interval numbers, unsigned width) {
  Interval seen;
  for (const Wide shift : {-power(width), Wide{0}, power(width)})
    seen = hull(seen, common(window, {numbers.low + shift, numbers.high + shift}));
  return seen;
}

Range Range::full(unsigned width) {
  return {width, {0, power(width) - 1}, {-power(width - 1), power(width - 1) - 1}};
}

Range Range::exactly(unsigned width, uint64_t bits) {
  const int64_t number = xcc::as_signed(bits, width);
  return {width, {bits, bits}, {number, number}, ~bits & low_mask(width)};
}

Range Range::between(unsigned width, Wide low, Wide high) {
  Range range = full(width);
  if (high - low >= power(width)) return range;
  const Wide start = low & (power(width) - 1);
  const Interval numbers{start, start + (high - low)};
  range.as_unsigned = seen_in(range.as_unsigned, numbers, width);
  if (numbers.high < power(width) + power(width - 1))
    range.as_signed = seen_in(range.as_signed, numbers, width);
  return tightened(range);
}

bool Range::fits_signed(unsigned bits) const {
  return !is_empty() && as_signed.is_within(-power(bits - 1), power(bits - 1) - 1);
}

unsigned Range::trailing_zeros() const { return std::countr_one(zeros); }

Range tightened(Range range) {
  if (range.is_empty()) return {};
  const unsigned width = range.width;
  Interval &u = range.as_unsigned, &s = range.as_signed;
  const Wide step = power(range.trailing_zeros());
  u.high = std::min<Wide>(u.high, ~range.zeros & low_mask(width));
  for (Interval* bounds : {&u, &s})
    *bounds = {(bounds->low + step - 1) & -step, bounds->high & -step};
  if (u.low > u.high || s.low > s.high) return {};
  u = seen_in(u, s, width);
  if (u.low > u.high) return {};
  s = seen_in(s, u, width);
  if (range.is_single()) return Range::exactly(width, u.low);
  range.zeros |= low_mask(width) & ~low_mask(std::bit_width(static_cast<uint64_t>(u.high)));
  return range;
}

Range join(const Range& a, const Range& b) {
  if (a.is_empty() || b.is_empty()) return a.is_empty() ? b : a;
  return {a.width, hull(a.as_unsigned, b.as_unsigned), hull(a.as_signed, b.as_signed),
          a.zeros & b.zeros};
}

Range meet(const Range& a, const Range& b) {
  if (a.is_empty() || b.is_empty()) return {};
  return tightened({a.width, common(a.as_unsigned, b.as_unsigned), common(a.as_signed, b.as_signed),
                    a.zeros | b.zeros});
}

static Range with_zeros(Range range, uint64_t zeros) {
  range.zeros |= zeros & low_mask(range.width);
  return tightened(range);
}

// For an operation whose extremes lie at the corners.
template <class Operation>
static Range corners(unsigned width, Interval a, Interval b, Operation operation) {
  const auto [low, high] = std::minmax({operation(a.low, b.low), operation(a.low, b.high),
                                        operation(a.high, b.low), operation(a.high, b.high)});
  return Range::between(width, low, high);
}

template <class Operation>
static Range in_both_orders(const Range& a, const Range& b, Operation operation, unsigned zeros) {
  return with_zeros(meet(corners(a.width, a.as_unsigned, b.as_unsigned, operation),
                         corners(a.width, a.as_signed, b.as_signed, operation)),
                    low_mask(zeros));
}

static Range multiply(const Range& a, const Range& b) {
  const unsigned zeros = a.trailing_zeros() + b.trailing_zeros();
  if (a.width == 64) return with_zeros(Range::full(64), low_mask(zeros));
  return in_both_orders(a, b, std::multiplies{}, zeros);
}

// Only a constant divisor gives a bound that is quick to prove.
static Range divide(Op op, const Range& a, const Range& b) {
  const bool is_signed = heeds_sign(op);
  const Interval dividend = is_signed ? a.as_signed : a.as_unsigned;
  const Wide divisor = (is_signed ? b.as_signed : b.as_unsigned).low;
  if (!b.is_single() || divisor <= 0 || (is_quotient(op) && a.width > 16))
    return Range::full(a.width);
  if (is_quotient(op))
    return Range::between(a.width, dividend.low / divisor, dividend.high / divisor);
  return Range::between(a.width, dividend.low < 0 ? 1 - divisor : 0, divisor - 1);
}

static Range shift(Op op, const Range& a, const Range& count) {
  const Interval by = count.as_unsigned;
  if (by.high >= a.width) return Range::full(a.width);
  if (op == Op::shl) {
    if (!count.is_single()) return multiply(a, Range::between(a.width, 1, power(by.high)));
    return with_zeros(multiply(a, Range::exactly(a.width, power(by.low))), a.zeros << by.low);
  }
  const Range shifted = corners(a.width, op == Op::lshr ? a.as_unsigned : a.as_signed, by,
                                [](Wide x, Wide n) { return x >> n; });
  return count.is_single() ? with_zeros(shifted, a.zeros >> by.low) : shifted;
}

static Range compare(Op op, const Range& a, const Range& b) {
  const Relation relation{op, true};
  if (restrict(a, relation, b).is_empty()) return Range::exactly(1, 0);
  return restrict(a, relation.negated(), b).is_empty() ? Range::exactly(1, 1) : Range::full(1);
}

static Range convert(const Inst& inst, const Range& a) {
  const unsigned width = inst.type.width, low = inst.imm;
  const auto from = [&](Interval bounds) {
    return Range::between(width, bounds.low >> low, bounds.high >> low);
  };
  if (inst.op == Op::extract)
    return with_zeros(meet(from(a.as_unsigned), from(a.as_signed)), a.zeros >> low);
  return with_zeros(from(inst.op == Op::zext ? a.as_unsigned : a.as_signed), a.zeros);
}

Range evaluate(const Inst& inst, std::span<const Range> in) {
  if (std::ranges::any_of(in, &Range::is_empty)) return {};
  const unsigned width = inst.type.width;
  const Range &a = in.front(), &b = in.back();
  if (is_comparison(inst.op)) return compare(inst.op, a, b);
  if (is_division(inst.op)) return divide(inst.op, a, b);
  if (is_shift(inst.op)) return shift(inst.op, a, b);
  switch (inst.op) {
    case Op::add:
      return in_both_orders(a, b, std::plus{}, std::countr_one(a.zeros & b.zeros));
    case Op::sub:
      return in_both_orders(a, b, std::minus{}, std::countr_one(a.zeros & b.zeros));
    case Op::mul:
      return multiply(a, b);
    case Op::and_:
      return with_zeros(Range::between(width, 0, std::min(a.as_unsigned.high, b.as_unsigned.high)),
                        a.zeros | b.zeros);
    case Op::or_:
    case Op::xor_:
      return with_zeros(Range::full(width), a.zeros & b.zeros);
    case Op::zext:
    case Op::sext:
    case Op::extract:
      return convert(inst, a);
    case Op::select:
      return join(in[1], in[2]);
    default:
      return Range::full(width);
  }
}

Op negated_comparison(Op op) {
  switch (op) {
    case Op::eq:
      return Op::ne;
    case Op::ne:
      return Op::eq;
    case Op::ult:
      return Op::ule;
    case Op::ule:
      return Op::ult;
    case Op::slt:
      return Op::sle;
    default:
      return Op::slt;
  }
}

Relation Relation::negated() const { return {negated_comparison(op), !is_left}; }

Range restrict(const Range& self, Relation relation, const Range& other) {
  if (relation.op == Op::eq || self.is_empty() || other.is_empty()) return meet(self, other);
  Range result = self;
  if (relation.op == Op::ne) {
    if (!other.is_single()) return self;
    for (const auto order : {&Range::as_unsigned, &Range::as_signed}) {
      if ((result.*order).low == (other.*order).low) ++(result.*order).low;
      if ((result.*order).high == (other.*order).low) --(result.*order).high;
    }
    return tightened(result);
  }
  const bool is_signed = heeds_sign(relation.op);
  const Wide gap = is_strict_order(relation.op) ? 1 : 0;
  Interval& bounds = is_signed ? result.as_signed : result.as_unsigned;
  const Interval limit = is_signed ? other.as_signed : other.as_unsigned;
  bounds = common(bounds, relation.is_left ? Interval{bounds.low, limit.high - gap}
                                           : Interval{limit.low + gap, bounds.high});
  return tightened(result);
}

}  // namespace xcc
