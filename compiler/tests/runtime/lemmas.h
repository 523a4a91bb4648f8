// The facts about products and quotients that the invariants call on. The checker proves each one
// before its first use.
#pragma once

#include "verifier/runtime/routine_proof.h"

namespace xcc::invariants {

using verifier::Operations;
using verifier::Words;
using z3::expr;

inline unsigned size(const expr& value) { return value.get_sort().bv_size(); }
inline expr number(const expr& model, uint64_t value) {
  return model.ctx().bv_val(value, size(model));
}

inline expr resized(const expr& value, unsigned width) {
  return width <= size(value) ? value.extract(width - 1, 0) : z3::zext(value, width - size(value));
}

inline expr low_bits(const expr& value, const expr& count) {
  return value & ~z3::shl(~number(value, 0), resized(count, size(value)));
}
inline expr low_bits(const expr& value, unsigned count) {
  return resized(resized(value, count), size(value));
}
inline expr high_bits(const expr& value, unsigned lowest) {
  return z3::zext(value.extract(size(value) - 1, lowest), lowest);
}

// The lemmas.

inline expr times_zero(const Operations& op, const Words& in) {
  const expr &sum = in[0], &a = in[1], &b = in[2];
  return z3::implies(b == 0, op.multiply_add(sum, a, b) == sum);
}

inline expr commutes(const Operations& op, const Words& in) {
  const expr zero = number(in[0], 0);
  return op.multiply_add(zero, in[0], in[1]) == op.multiply_add(zero, in[1], in[0]);
}

inline expr times_negated(const Operations& op, const Words& in) {
  const expr zero = number(in[0], 0);
  return op.multiply_add(zero, in[0], -in[1]) == -op.multiply_add(zero, in[0], in[1]);
}

inline expr times(const Operations& op, const expr& a, const expr& b) {
  return op.multiply_add(number(a, 0), a, b);
}

inline expr times_less(const Operations& op, const Words& in) {
  const expr &a = in[0], &b = in[1], &less = in[2], &step = in[3];
  return z3::implies(less == b - step, times(op, a, less) == times(op, a, b) - step * a);
}

// For a factor that is all zeros or all ones, up to `end`.
inline expr times_extreme(const Operations& op, const Words& in) {
  const expr &a = in[0], &b = in[1], &end = in[2];
  return z3::implies(a == in[3] * (end - 1), times(op, a, b) == in[3] * (end * b - b));
}

inline expr by_quarter_squares(const Operations& op, const Words& in) {
  const expr &a = in[0], &b = in[1], &sum = in[2], &difference = in[3];
  return z3::implies(
      sum == a + b && difference == a - b,
      times(op, sum, sum) == times(op, difference, difference) + 4 * times(op, a, b));
}

inline expr is_bounded(const Operations& op, const Words& in) {
  const auto greatest = static_cast<int>(low_mask(size(in[0])) * low_mask(size(in[1])));
  return z3::ule(times(op, resized(in[0], 32), resized(in[1], 32)), greatest);
}

// With the first byte read as signed, the product is between -128 and 127 times 255.
inline expr is_bounded_with_sign(const Operations& op, const Words& in) {
  const expr b = resized(in[1], 32), product = times(op, resized(in[0], 32), b);
  return z3::ule(product - z3::ite(in[0] < 0, 256 * b, number(b, 0)) + 128 * 255, 255 * 255);
}

inline expr by_digits(const Operations& op, const Words& in) {
  const expr &a = in[0], &a0 = in[1], &a1 = in[2], &b = in[3], &b0 = in[4], &b1 = in[5];
  const expr& base = in[6];
  return z3::implies(a == a0 + base * a1 && b == b0 + base * b1,
                     times(op, a, b) == times(op, a0, b0) + base * times(op, a1, b0) +
                                            base * times(op, b1, a0) +
                                            (base * base).simplify() * times(op, a1, b1));
}

inline expr by_rows(const Operations& op, const Words& in) {
  const expr &a = in[0], &a0 = in[1], &a1 = in[2], &b = in[3], &b0 = in[4], &b1 = in[5];
  return z3::implies(
      a == a0 + 256 * a1 && b == b0 + 256 * b1,
      times(op, a, b) == times(op, a, b0) + 256 * times(op, b1, a0) + 65536 * times(op, a1, b1));
}

template <unsigned Width>
expr cuts(const Operations& op, const Words& in) {
  return times(op, resized(in[0], Width), resized(in[1], Width)) ==
         resized(times(op, in[0], in[1]), Width);
}

inline expr adds_low_bit_first(const Operations& op, const Words& in) {
  const expr &sum = in[0], &a = in[1], &b = in[2], &high = in[3], &low = in[4];
  return z3::implies(b == 2 * high + low,
                     op.multiply_add(sum, a, b) == op.multiply_add(sum + low * a, 2 * a, high));
}

inline expr adds_low_bit_last(const Operations& op, const Words& in) {
  const expr &a = in[0], &b = in[1], &high = in[2], &low = in[3], zero = number(a, 0);
  return z3::implies(b == 2 * high + low,
                     op.multiply_add(zero, a, b) == 2 * op.multiply_add(zero, a, high) + low * a);
}

inline expr adds_high_part_first(const Operations& op, const Words& in) {
  const expr &sum = in[0], &a = in[1], &b = in[2], &high = in[3], &low = in[4], &scale = in[5];
  return z3::implies(
      b == scale * high + low,
      op.multiply_add(sum, a, b) == op.multiply_add(op.multiply_add(sum, scale * a, high), a, low));
}

inline expr below_the_divisor(const Operations& op, const Words& in) {
  const expr &p = in[0], &d = in[1];
  return z3::implies(z3::ult(p, d), op.divides(p, d, number(p, 0), p));
}

inline expr results_are_bounded(const Operations& op, const Words& in) {
  const expr &p = in[0], &d = in[1], &q = in[2], &r = in[3];
  return z3::implies(op.divides(p, d, q, r), z3::ule(q, p) && z3::ule(r, p) && z3::ult(r, d));
}

inline expr subtracts_once(const Operations& op, const Words& in) {
  const expr &p = in[0], &d = in[1], &q = in[2], &r = in[3];
  return z3::implies(z3::ule(d, p) && op.divides(p - d, d, q, r), op.divides(p, d, q + 1, r));
}

// Brings down so many further bits, when they add 0 or 1 to the quotient.
template <unsigned Bits>
expr brings_down(const Operations& op, const Words& in) {
  const expr &p = in[0], &d = in[1], &q = in[2], &r = in[3], scale = number(p, 1U << Bits);
  const expr rest = scale * r + low_bits(p, Bits);
  return z3::implies(op.divides(high_bits(p, Bits), d, q, r),
                     z3::implies(z3::ult(rest, d), op.divides(p, d, scale * q, rest)) &&
                         z3::implies(z3::ule(d, rest) && z3::ult(rest - d, d),
                                     op.divides(p, d, scale * q + 1, rest - d)));
}

}  // namespace xcc::invariants
