#include "verifier/terms/linear.h"

#include <algorithm>
#include <bit>
#include <map>
#include <numeric>

namespace xcc::verifier {
namespace {

using Kind = Node::Kind;
using P = Primitive;

// A sum modulo 2^width. Each summand is a term's unsigned value, shifted right, times a factor.
class Sum {
 public:
  using Atom = std::pair<Term, unsigned>;

  Sum(Terms& terms, unsigned width, bool opens_slices)
      : t_(terms), width_(width), opens_slices_(opens_slices) {}

  void add(Term term, uint64_t factor) {
    if (const auto k = t_.known(term)) {
      constant_ += *k * factor;
    } else {
      pending_[term] += factor;
    }
  }

  // Newest first, so that a term's factor is complete, and may have cancelled, before it is opened.
  void expand() {
    constexpr unsigned kMostOpened = 400;
    for (unsigned opened = 0; !pending_.empty(); ++opened) {
      const auto last = pending_.extract(std::prev(pending_.end()));
      const uint64_t factor = last.mapped() & low_mask(width_);
      if (factor == 0 || (opened < kMostOpened && open(t_[last.key()], factor))) continue;
      atoms_[{last.key(), 0}] += factor;
    }
    std::erase_if(atoms_, [&](const auto& atom) { return (atom.second & low_mask(width_)) == 0; });
  }

  uint64_t constant() const { return constant_ & low_mask(width_); }
  const std::map<Atom, uint64_t>& atoms() const { return atoms_; }

 private:
  bool open(const Node& node, uint64_t factor) {
    const auto [a, b, unused] = node.args;
    // Then whatever wraps out of the node is multiplied away.
    const bool is_exact = node.width + static_cast<unsigned>(std::countr_zero(factor)) >= width_;
    if (node.kind == Kind::concat) {
      add(a, factor);
      add(b, factor << t_.width(a));
    } else if (node.kind == Kind::sign_extend && t_.width(a) == 1) {
      add(a, factor * low_mask(node.width));
    } else if (node.kind == Kind::extract && (opens_slices_ || (is_exact && node.imm == 0))) {
      add_shifted(a, node.imm, factor);
      if (!is_exact) add_shifted(a, node.imm + node.width, -(factor << node.width));
    } else if (node.is(P::xor_) && t_.known(b) == low_mask(node.width)) {
      add(b, factor);
      add(a, -factor);
    } else if ((node.is(P::add) && (is_exact || t_.never_wraps(node))) ||
               (node.is(P::sub) && is_exact)) {
      add(a, factor);
      add(b, node.op == P::add ? factor : -factor);
    } else if (node.is(P::mul) && t_.known(b) && (is_exact || t_.never_wraps(node))) {
      add(a, factor * *t_.known(b));
    } else if (node.is(P::mul) && node.width > width_) {
      const Term narrow_a = resize(t_, a, width_);
      add(t_.apply(P::mul, narrow_a, resize(t_, b, width_)), factor);
    } else {
      return false;
    }
    return true;
  }

  void add_shifted(Term term, unsigned shift, uint64_t factor) {
    if (shift == 0) {
      add(term, factor);
    } else if (shift < 64 && t_.maximum(term) >> shift != 0) {
      atoms_[{term, shift}] += factor;
    }
  }

  Terms& t_;
  unsigned width_;
  bool opens_slices_;
  uint64_t constant_ = 0;
  std::map<Term, uint64_t> pending_;
  std::map<Atom, uint64_t> atoms_;
};

// `term`, less `minus` if that is given, opened as far as it goes.
Sum expanded(Terms& terms, bool opens_slices, Term term, Term minus = {}) {
  Sum sum(terms, terms.width(term), opens_slices);
  sum.add(term, 1);
  if (minus) sum.add(minus, ~uint64_t{0});
  sum.expand();
  return sum;
}

}  // namespace

bool are_equal_as_sums(Terms& terms, Term a, Term b) {
  const Sum difference = expanded(terms, true, a, b);
  return difference.constant() == 0 && difference.atoms().empty();
}

// To Z3, a product with -2 is fifteen additions, and one with 2 is none.
static Term add_multiple(Terms& terms, Term sum, Term atom, uint64_t factor) {
  const unsigned width = terms.width(sum);
  const bool is_negative = (-factor & low_mask(width)) < (factor & low_mask(width));
  const Term magnitude = terms.constant(width, is_negative ? -factor : factor);
  return terms.apply(is_negative ? P::sub : P::add, sum,
                     terms.apply(P::mul, resize(terms, atom, width), magnitude));
}

static size_t count_summands(Terms& terms, Term sum) {
  return expanded(terms, false, sum).atoms().size();
}

Term equal_after_cancelling(Terms& terms, Term a, Term b) {
  // Pieces are easier compared one by one than as a sum.
  if (terms[a].kind == Kind::concat && terms[b].kind == Kind::concat) return terms.equal(a, b);
  const unsigned width = terms.width(a);
  const Sum difference = expanded(terms, false, a, b);
  // Otherwise the sides keep their shape, which they may share with other assertions.
  if (difference.atoms().size() >= count_summands(terms, a) + count_summands(terms, b))
    return terms.equal(a, b);

  const auto magnitude = [&](uint64_t factor) {
    return std::min(factor & low_mask(width), -factor & low_mask(width));
  };
  uint64_t odd = 0;
  for (const auto& [atom, factor] : difference.atoms()) odd = std::gcd(odd, magnitude(factor));
  odd = odd == 0 ? 1 : odd >> std::countr_zero(odd);
  uint64_t inverse = odd;  // by Newton's method, which doubles the number of right bits each time
  for (int step = 0; step < 5; ++step) inverse *= 2 - odd * inverse;

  std::array sides{terms.constant(width, difference.constant() * inverse),
                   terms.constant(width, 0)};
  for (const auto& [atom, factor] : difference.atoms()) {
    const uint64_t reduced = factor * inverse & low_mask(width);
    Term& side = sides[magnitude(reduced) == reduced ? 0 : 1];
    side = add_multiple(terms, side, atom.first, magnitude(reduced));
  }
  return terms.equal(sides[0], sides[1]);
}

// Opening slices pays only if they cancel, as the bytes of a sum do.
static Sum simplest_expansion(Terms& terms, Term sum) {
  Sum opened = expanded(terms, true, sum);
  const auto is_whole = [](const auto& atom) { return atom.first.second == 0; };
  if (std::ranges::all_of(opened.atoms(), is_whole)) return opened;
  Sum closed = expanded(terms, false, sum);
  return opened.atoms().size() < closed.atoms().size() ? std::move(opened) : std::move(closed);
}

Displaced split_off_constant(Terms& terms, Term sum) {
  const unsigned width = terms.width(sum);
  const Sum parts = simplest_expansion(terms, sum);
  Term rest = terms.constant(width, 0);
  for (const auto& [atom, factor] : parts.atoms()) {
    const auto [term, shift] = atom;
    rest = add_multiple(terms, rest, terms.extract(term, shift, terms.width(term) - shift), factor);
  }
  return {rest, parts.constant()};
}

}  // namespace xcc::verifier
