#include "verifier/prover/axioms.h"

#include <algorithm>
#include <bit>

namespace xcc::verifier {
namespace {

using P = Primitive;

bool is_division(const Node& n) {
  return n.kind == Node::Kind::primitive && n.op >= P::udiv && n.op <= P::srem;
}
bool is_signed(const Node& n) { return n.op == P::sdiv || n.op == P::srem; }
bool is_quotient(const Node& n) { return n.op == P::udiv || n.op == P::sdiv; }

// The least and the greatest value of a term of up to 32 bits, read with a sign.
using Bounds = std::pair<int64_t, int64_t>;

Bounds signed_bounds(Terms& t, Term term, unsigned depth = 6) {
  const Node n = t[term];
  const auto most = static_cast<int64_t>(low_mask(n.width - 1));
  const Bounds any{-most - 1, most};
  if (const auto k = static_cast<int64_t>(t.maximum(term)); k <= most)
    return {t.known(term) ? k : 0, k};
  for (const unsigned bits : {8U, 16U}) {
    if (bits < n.width && t.sign_extend(t.extract(term, 0, bits), n.width) == term)
      return signed_bounds(t, t.extract(term, 0, bits), depth);
  }
  if (const auto k = t.known(term)) return {*k - 2 * (most + 1), *k - 2 * (most + 1)};
  if (depth == 0 || (!n.is(P::add) && !n.is(P::sub) && !n.is(P::mul))) return any;
  const auto [a, b] = signed_bounds(t, n.args[0], depth - 1);
  const auto [c, d] = signed_bounds(t, n.args[1], depth - 1);
  const Bounds exact = n.is(P::add)   ? Bounds{a + c, b + d}
                       : n.is(P::sub) ? Bounds{a - d, b - c}
                                      : std::minmax({a * c, a * d, b * c, b * d});
  return exact.first >= any.first && exact.second <= any.second ? exact : any;
}

class Axioms {
 public:
  Axioms(Terms& terms, std::span<const Term> leaves) : t_(terms) {
    for (const Term leaf : leaves) {
      if (t_[leaf].kind == Node::Kind::base) total_extent_ += extent(t_[leaf]);
    }
  }

  Term about(Term term) {
    const Node n = t_[term];
    if (n.kind == Node::Kind::base)
      return t_.both(is_nonzero(term), at_most(term, t_.constant(16, 0xFFFF - extent(n))));
    if (n.is(P::mul) && t_.maximum(term) < low_mask(n.width))
      return is_less(term, t_.constant(n.width, t_.maximum(term) + 1));
    if (n.is(P::mul) && n.width <= 32) return t_.both(with_sign(term), by_small_factor(term));
    if (!is_division(n)) return {};
    const auto [a, b, unused] = n.args;
    // Unsigned bounds on the magnitudes, and the sign that the operands call for.
    const auto size = [&](Term v) {
      return t_.select(is_negative(n, v), t_.apply(P::sub, zero(v), v), v);
    };
    const Term flips = is_quotient(n) ? t_.apply(P::xor_, is_negative(n, a), is_negative(n, b))
                                      : is_negative(n, a);
    const Term result = t_.select(flips, t_.apply(P::sub, zero(term), term), term);
    Term bound = at_most(result, size(a));
    if (!is_quotient(n)) {
      bound = t_.both(bound, is_less(result, size(b)));
    } else if (t_.known(b) && *t_.known(b) != 0) {
      bound = t_.both(
          bound, t_.negate(is_less(t_.apply(P::udiv, t_.constant(n.width, t_.maximum(a)), size(b)),
                                   result)));
      if (is_signed(n))
        bound = at_most(
            result, t_.apply(P::udiv, t_.constant(n.width, uint64_t{1} << (n.width - 1)), size(b)));
    }
    if (t_.known(b)) bound = t_.both(bound, if_below_twice(n, size(a), size(b), result));
    return t_.implies(is_nonzero(b), bound);
  }

  // `narrow` is no wider than `wide`.
  Term about(Term narrow, Term wide) {
    const Node n = t_[narrow], w = t_[wide];
    if (n.kind != w.kind) return {};
    // A false axiom proves anything, and objects that do not fit together cannot be apart.
    if (n.kind == Node::Kind::base && total_extent_ <= kRoom)
      return t_.either(ends_before(narrow, wide), ends_before(wide, narrow));
    if (n.kind == Node::Kind::lookup && n.imm == w.imm && n.width == w.width) {
      return t_.implies(t_.equal(n.args[0], w.args[0]), t_.equal(narrow, wide));
    }
    const auto agree = [&](Term small, Term big) {
      return t_.equal(small, resize(t_, big, n.width));
    };
    if (n.is(P::mul) && w.is(P::mul)) {
      const Term straight = t_.both(agree(n.args[0], w.args[0]), agree(n.args[1], w.args[1]));
      const Term crossed = t_.both(agree(n.args[0], w.args[1]), agree(n.args[1], w.args[0]));
      return t_.implies(t_.either(straight, crossed), agree(narrow, wide));
    }
    if (!is_division(n) || !is_division(w) || is_quotient(n) != is_quotient(w)) return {};
    Term same = is_nonzero(n.args[1]);
    for (size_t i = 0; i < 2; ++i) {
      same = t_.both(same, t_.equal(extend(n, n.args[i], w.width), w.args[i]));
      same = t_.both(same, t_.equal(is_negative(n, n.args[i]), is_negative(w, w.args[i])));
    }
    // Only the most negative number divided by -1 gives a result that does not fit.
    const Term lowest = t_.constant(n.width, uint64_t{1} << (n.width - 1));
    const Term wraps =
        t_.both(t_.truth(n.op == P::sdiv),
                t_.both(t_.equal(n.args[0], lowest), t_.negate(is_nonzero(t_.negate(n.args[1])))));
    return t_.implies(
        same, t_.select(wraps, agree(narrow, wide), t_.equal(extend(n, narrow, w.width), wide)));
  }

 private:
  static constexpr uint32_t kRoom = 0xFFFE;  // no object lies at 0 or at $FFFF

  static uint32_t extent(const Node& base) { return std::clamp(base.object_size(), 1U, kRoom); }
  Term with_sign(Term product) {
    const auto [low, high] = signed_bounds(t_, product);
    const unsigned width = t_.width(product);
    return at_most(t_.apply(P::sub, product, t_.constant(width, low)),
                   t_.constant(width, high - low));
  }
  // With a factor below 2^k, a product is at most the other one shifted by k, if that fits.
  Term by_small_factor(Term product) {
    const Node n = t_[product];
    const auto [small, other] = std::minmax(
        n.args[0], n.args[1], [&](Term a, Term b) { return t_.maximum(a) < t_.maximum(b); });
    const unsigned k = std::bit_width(t_.maximum(small));
    if (k == 0 || k > n.width / 2U) return t_.truth(true);
    return t_.implies(at_most(other, t_.constant(n.width, low_mask(n.width - k))),
                      at_most(product, t_.apply(P::shl, other, t_.constant(n.width, k))));
  }
  // A quotient of 0 or 1 takes one comparison. These are the magnitudes.
  Term if_below_twice(const Node& division, Term a, Term b, Term result) {
    const Term fits = t_.apply(P::ult, a, b), rest = t_.select(fits, a, t_.apply(P::sub, a, b));
    const Term exact = is_quotient(division) ? resize(t_, t_.negate(fits), division.width) : rest;
    return t_.implies(t_.apply(P::ult, rest, b), t_.equal(result, exact));
  }
  Term zero(Term like) { return t_.constant(t_.width(like), 0); }
  Term is_nonzero(Term v) { return t_.negate(t_.equal(v, zero(v))); }
  // As it stands: the normaliser knows some bounds of a result, and would leave nothing of them.
  Term is_less(Term a, Term b) {
    return t_.verbatim({.kind = Node::Kind::primitive, .op = P::ult, .width = 1, .args = {a, b}});
  }
  Term at_most(Term a, Term b) { return t_.negate(t_.apply(P::ult, b, a)); }
  Term is_negative(const Node& reader, Term v) {
    return is_signed(reader) ? t_.apply(P::slt, v, zero(v)) : t_.truth(false);
  }
  Term extend(const Node& reader, Term v, unsigned width) {
    return is_signed(reader) ? t_.sign_extend(v, width) : resize(t_, v, width);
  }
  Term ends_before(Term first, Term second) {
    return at_most(t_.apply(P::add, first, t_.constant(16, extent(t_[first]))), second);
  }

  Terms& t_;
  uint64_t total_extent_ = 0;
};

}  // namespace

bool is_hard(const Terms& terms, Term term) {
  const Node n = terms[term];
  if (n.width <= 8 || (!n.is(P::mul) && !is_division(n))) return false;
  const auto k = terms.known(n.args[1]);
  return !k || (is_division(n) && !std::has_single_bit(*k));
}

std::vector<Term> axioms_about(Terms& terms, std::span<const Term> leaves,
                               std::span<const Term> opened) {
  constexpr size_t kMost = 400;
  Axioms axioms(terms, leaves);
  std::vector<Term> found;
  const auto keep = [&](Term axiom) {
    if (axiom && !terms.known(axiom)) found.push_back(axiom);
  };
  for (size_t i = 0; i < leaves.size(); ++i) {
    const auto is_open = [&](Term leaf) { return std::ranges::count(opened, leaf) != 0; };
    if (!is_open(leaves[i])) keep(axioms.about(leaves[i]));
    for (size_t j = 0; j < i && found.size() < kMost; ++j) {
      if (is_open(leaves[i]) && is_open(leaves[j])) continue;
      const auto [narrow, wide] = std::minmax(
          leaves[i], leaves[j], [&](Term a, Term b) { return terms.width(a) < terms.width(b); });
      keep(axioms.about(narrow, wide));
    }
  }
  return found;
}

}  // namespace xcc::verifier
