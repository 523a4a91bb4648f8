// The rules are shallow on purpose. They make moving bits about free, so that a word stored and
// loaded, or split and joined, is the same term again. Arithmetic keeps the program's own shape, so
// that the two sides of a goal share as much as they can; linear.cpp looks deeper when asked.
#include "verifier/terms/rules.h"

#include <algorithm>
#include <bit>

namespace xcc::verifier {
namespace {

using Kind = Node::Kind;
using P = Primitive;

bool is_bitwise(P op) { return op == P::and_ || op == P::or_ || op == P::xor_; }

Term above(Terms& t, Term value, unsigned low) {
  return t.extract(value, low, t.width(value) - low);
}

Term top_bit(Terms& t, Term value) { return above(t, value, t.width(value) - 1); }

bool is_non_negative(Terms& t, Term value) {
  return t.maximum(value) <= low_mask(t.width(value) - 1);
}

Term fold(Terms& t, const Node& n) {
  std::array<Bits, 3> in;
  for (size_t i = 0; i < n.operands().size(); ++i) {
    if (!t.known(n.args[i])) return {};
    in[i] = compute(t[n.args[i]], {});
  }
  return t.constant(n.width, compute(n, in).value);
}

// A constant goes on the right, and otherwise the newer term.
Term commute(Terms& t, const Node& n) {
  const auto [a, b, unused] = n.args;
  if (n.op != P::add && n.op != P::mul && n.op != P::eq && !is_bitwise(n.op)) return {};
  return !t.known(b) && (t.known(a) || a > b) ? t.apply(n.op, b, a) : Term{};
}

Term same_operands(Terms& t, const Node& n) {
  if (n.args[0] != n.args[1]) return {};
  if (n.op == P::and_ || n.op == P::or_) return n.args[0];
  if (n.op == P::sub || n.op == P::xor_ || n.op >= P::eq) return t.constant(n.width, n.op == P::eq);
  return {};
}

Term neutral_constant(Terms& t, const Node& n) {
  const auto k = t.known(n.args[1]);
  if (k == 0U && (n.op == P::add || n.op == P::or_ || n.op == P::xor_)) return n.args[0];
  return k == low_mask(n.width) && n.op == P::and_ ? n.args[0] : Term{};
}

Term absorbing_constant(Terms& t, const Node& n) {
  const auto k = t.known(n.args[1]);
  if (k == 0U && (n.op == P::mul || n.op == P::and_)) return n.args[1];
  return k == low_mask(n.width) && n.op == P::or_ ? n.args[1] : Term{};
}

Term subtract_constant(Terms& t, const Node& n) {
  const auto k = t.known(n.args[1]);
  return k && n.op == P::sub ? t.apply(P::add, n.args[0], t.constant(n.width, -*k)) : Term{};
}

Term gather_constants(Terms& t, const Node& n) {
  const Node inner = t[n.args[0]];
  if (n.op != P::add && n.op != P::xor_) return {};
  if (!inner.is(n.op) || !t.known(n.args[1]) || !t.known(inner.args[1])) return {};
  return t.apply(n.op, inner.args[0], t.apply(n.op, inner.args[1], n.args[1]));
}

Term power_of_two(Terms& t, const Node& n) {
  const auto k = t.known(n.args[1]);
  if (!k || !std::has_single_bit(*k)) return {};
  if (n.op == P::urem) return t.apply(P::and_, n.args[0], t.constant(n.width, *k - 1));
  if (n.op != P::mul && n.op != P::udiv) return {};
  return t.apply(n.op == P::mul ? P::shl : P::lshr, n.args[0],
                 t.constant(n.width, std::countr_zero(*k)));
}

Term shift_by_constant(Terms& t, const Node& n) {
  const auto k = t.known(n.args[1]);
  if (!k || *k >= n.width || n.op < P::shl || n.op > P::ashr) return {};
  if (*k == 0) return n.args[0];
  if (n.op == P::shl) return t.concat(t.constant(*k, 0), t.extract(n.args[0], 0, n.width - *k));
  const Term kept = above(t, n.args[0], *k);
  return n.op == P::lshr ? resize(t, kept, n.width) : t.sign_extend(kept, n.width);
}

Term unsigned_if_non_negative(Terms& t, const Node& n) {
  const auto [a, b, unused] = n.args;
  if (n.op != P::slt && n.op != P::sdiv && n.op != P::srem) return {};
  if (!is_non_negative(t, a) || !is_non_negative(t, b)) return {};
  return t.apply(n.op == P::slt ? P::ult : n.op == P::sdiv ? P::udiv : P::urem, a, b);
}

// The same operation on the bits below `at` and on the rest.
std::pair<Term, Term> in_halves(Terms& t, const Node& n, unsigned at) {
  const Term low = t.apply(n.op, t.extract(n.args[0], 0, at), t.extract(n.args[1], 0, at));
  return {low, t.apply(n.op, above(t, n.args[0], at), above(t, n.args[1], at))};
}

unsigned first_seam(Terms& t, Term value) {
  return t.width(t[value].kind == Kind::concat ? t[value].args[0] : value);
}

Term mask_by_runs(Terms& t, const Node& n) {
  const auto k = t.known(n.args[1]);
  if (!k || (n.op != P::and_ && n.op != P::or_)) return {};
  const auto [low, high] = in_halves(t, n, std::max(std::countr_zero(*k), std::countr_one(*k)));
  return t.concat(low, high);
}

Term bitwise_by_pieces(Terms& t, const Node& n) {
  const unsigned at = std::min(first_seam(t, n.args[0]), first_seam(t, n.args[1]));
  if (!is_bitwise(n.op) || at == n.width) return {};
  const auto [low, high] = in_halves(t, n, at);
  return t.concat(low, high);
}

Term equal_by_pieces(Terms& t, const Node& n) {
  const auto [a, b, unused] = n.args;
  if (n.op != P::eq || t[a].kind != Kind::concat) return {};
  if (!t.known(b) && t[b].kind != Kind::concat) return {};
  const auto [low, high] = in_halves(t, n, std::min(first_seam(t, a), first_seam(t, b)));
  return t.both(low, high);
}

Term equal_bits(Terms& t, const Node& n) {
  if (n.op != P::eq || t.width(n.args[0]) != 1) return {};
  return t.negate(t.apply(P::xor_, n.args[0], n.args[1]));
}

Term constant_on_the_right(Terms& t, const Node& n) {
  const auto k = t.known(n.args[0]);
  if (!k || (n.op != P::ult && n.op != P::slt)) return {};
  const unsigned width = t.width(n.args[0]);
  if (*k == low_mask(width - (n.op == P::slt))) return t.truth(false);
  return t.negate(t.apply(n.op, n.args[1], t.constant(width, *k + 1)));
}

Term compare_with_bound(Terms& t, const Node& n) {
  const auto k = t.known(n.args[1]);
  if (!k || (n.op != P::ult && n.op != P::eq)) return {};
  if (t.maximum(n.args[0]) < *k) return t.truth(n.op == P::ult);
  return n.op == P::ult && *k == 0 ? t.truth(false) : Term{};
}

Term compare_without_top(Terms& t, const Node& n) {
  const auto [a, b, unused] = n.args;
  if (n.op != P::ult || t.width(a) <= 8 || t.width(a) % 8 != 0) return {};
  const auto is_short = [&](Term value) {
    return (t.known(value) || t[value].kind == Kind::concat) &&
           t.maximum(value) <= low_mask(t.width(a) - 8);
  };
  if (!is_short(a) || !is_short(b)) return {};
  return t.apply(P::ult, t.extract(a, 0, t.width(a) - 8), t.extract(b, 0, t.width(a) - 8));
}

Term sign_test(Terms& t, const Node& n) {
  return n.op == P::slt && t.known(n.args[1]) == 0U ? top_bit(t, n.args[0]) : Term{};
}

Term slice_of_slice(Terms& t, const Node& n) {
  const Node inner = t[n.args[0]];
  return inner.kind == Kind::extract ? t.extract(inner.args[0], inner.imm + n.imm, n.width)
                                     : Term{};
}

Term slice_of_pieces(Terms& t, const Node& n) {
  const Node inner = t[n.args[0]];
  if (inner.kind != Kind::concat) return {};
  const unsigned seam = t.width(inner.args[0]), end = n.imm + n.width;
  if (end <= seam) return t.extract(inner.args[0], n.imm, n.width);
  if (n.imm >= seam) return t.extract(inner.args[1], n.imm - seam, n.width);
  const Term low = above(t, inner.args[0], n.imm);
  return t.concat(low, t.extract(inner.args[1], 0, end - seam));
}

// After `extend_by_copies`, only single bits are ever extended.
Term repeated_bit(Terms& t, Term value) {
  if (t[value].kind == Kind::sign_extend) return t[value].args[0];
  return t.width(value) == 1 ? value : Term{};
}

Term slice_of_copies(Terms& t, const Node& n) {
  const Term bit = repeated_bit(t, n.args[0]);
  return bit ? t.sign_extend(bit, n.width) : Term{};
}

Term extend_by_copies(Terms& t, const Node& n) {
  const unsigned have = t.width(n.args[0]);
  if (have == 1) return {};
  return t.concat(n.args[0], t.sign_extend(top_bit(t, n.args[0]), n.width - have));
}

Term nest_upwards(Terms& t, const Node& n) {
  const Node low = t[n.args[0]];
  return low.kind == Kind::concat ? t.concat(low.args[0], t.concat(low.args[1], n.args[1]))
                                  : Term{};
}

Term as_one_piece(Terms& t, Term low, Term high) {
  const Node a = t[low], b = t[high];
  if (t.known(low) && t.known(high)) return t.concat(low, high);
  if (a.kind == Kind::extract && b.kind == Kind::extract && a.args[0] == b.args[0] &&
      a.imm + a.width == b.imm) {
    return t.extract(a.args[0], a.imm, a.width + b.width);
  }
  const Term bit = repeated_bit(t, low);
  return bit && bit == repeated_bit(t, high) ? t.sign_extend(bit, a.width + b.width) : Term{};
}

Term join_neighbours(Terms& t, const Node& n) {
  const Node high = t[n.args[1]];
  if (high.kind != Kind::concat) return as_one_piece(t, n.args[0], n.args[1]);
  const Term joined = as_one_piece(t, n.args[0], high.args[0]);
  return joined ? t.concat(joined, high.args[1]) : Term{};
}

Term decided_choice(Terms& t, const Node& n) {
  if (const auto k = t.known(n.args[0])) return n.args[*k != 0 ? 1 : 2];
  return n.args[1] == n.args[2] ? n.args[1] : Term{};
}

Term negated_choice(Terms& t, const Node& n) {
  const Node test = t[n.args[0]];
  if (!test.is(P::xor_) || t.known(test.args[1]) != 1U) return {};
  return t.select(test.args[0], n.args[2], n.args[1]);
}

// What `ora #$7F; bmi; lda #0` leaves.
Term sign_fill(Terms& t, const Node& n) {
  const Node yes = t[n.args[1]];
  if (t.known(n.args[2]) != 0U || yes.kind != Kind::concat || yes.args[1] != n.args[0]) return {};
  return t.known(yes.args[0]) == low_mask(n.width - 1) ? t.sign_extend(n.args[0], n.width) : Term{};
}

constexpr auto kRules = std::to_array<Rule>({
    {"fold", {}, fold},
    {"commute", Kind::primitive, commute},
    {"same-operands", Kind::primitive, same_operands},
    {"neutral-constant", Kind::primitive, neutral_constant},
    {"absorbing-constant", Kind::primitive, absorbing_constant},
    {"subtract-constant", Kind::primitive, subtract_constant},
    {"gather-constants", Kind::primitive, gather_constants},
    {"power-of-two", Kind::primitive, power_of_two},
    {"shift-by-constant", Kind::primitive, shift_by_constant},
    {"unsigned-if-non-negative", Kind::primitive, unsigned_if_non_negative},
    {"mask-by-runs", Kind::primitive, mask_by_runs},
    {"bitwise-by-pieces", Kind::primitive, bitwise_by_pieces},
    {"equal-by-pieces", Kind::primitive, equal_by_pieces},
    {"equal-bits", Kind::primitive, equal_bits},
    {"constant-on-the-right", Kind::primitive, constant_on_the_right},
    {"compare-with-bound", Kind::primitive, compare_with_bound},
    {"compare-without-top", Kind::primitive, compare_without_top},
    {"sign-test", Kind::primitive, sign_test},
    {"slice-of-slice", Kind::extract, slice_of_slice},
    {"slice-of-pieces", Kind::extract, slice_of_pieces},
    {"slice-of-copies", Kind::extract, slice_of_copies},
    {"extend-by-copies", Kind::sign_extend, extend_by_copies},
    {"nest-upwards", Kind::concat, nest_upwards},
    {"join-neighbours", Kind::concat, join_neighbours},
    {"decided-choice", Kind::select, decided_choice},
    {"negated-choice", Kind::select, negated_choice},
    {"sign-fill", Kind::select, sign_fill},
});

}  // namespace

std::span<const Rule> rules() { return kRules; }

}  // namespace xcc::verifier
