#include "verifier/terms/linear.h"

#include <algorithm>
#include <bit>
#include <map>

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

}  // namespace

bool are_equal_as_sums(Terms& terms, Term a, Term b) {
  Sum difference(terms, terms.width(a), true);
  difference.add(a, 1);
  difference.add(b, ~uint64_t{0});
  difference.expand();
  return difference.constant() == 0 && difference.atoms().empty();
}

Displaced split_off_constant(Terms& terms, Term sum) {
  const unsigned width = terms.width(sum);
  const auto expanded = [&](bool opens_slices) {
    Sum parts(terms, width, opens_slices);
    parts.add(sum, 1);
    parts.expand();
    return parts;
  };
  // Opening slices pays only if they cancel, as the bytes of a sum do.
  const Sum opened = expanded(true);
  const bool is_whole =
      std::ranges::all_of(opened.atoms(), [](const auto& atom) { return atom.first.second == 0; });
  const Sum parts = is_whole ? opened : expanded(false);
  Term rest = terms.constant(width, 0);
  for (const auto& [atom, factor] : parts.atoms()) {
    const Term summand = resize(terms, atom.first, width);
    rest = terms.apply(P::add, rest, terms.apply(P::mul, summand, terms.constant(width, factor)));
  }
  return {rest, parts.constant()};
}

}  // namespace xcc::verifier
