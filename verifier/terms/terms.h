// The symbolic domain: bit-vector terms, each stored once, so that equal ids mean equal values.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <span>
#include <string_view>

#include "semantics/domain/bits.h"
#include "semantics/support/id.h"
#include "verifier/terms/flat_map.h"

namespace xcc::verifier {

// A term's operands have smaller ids than it has.
using Term = Id<struct TermTag>;
using TermSet = FlatMap<Term, bool>;

struct Node {
  enum class Kind : uint8_t {
    constant,   // imm
    variable,   // named by imm
    base,       // where an object starts; imm holds its number and, in the low half, its size
    lookup,     // the unknown function named by imm, at args[0]
    primitive,  // op
    extract,    // from bit imm
    concat,     // low part, high part
    sign_extend,
    select,
  };
  Kind kind = Kind::constant;
  Primitive op = Primitive::add;
  uint8_t width = 0;
  std::array<Term, 3> args;
  uint64_t imm = 0;

  bool is(Primitive wanted) const { return kind == Kind::primitive && op == wanted; }
  // Its value is an input, and does not follow from its operands.
  bool is_unknown() const { return kind >= Kind::variable && kind <= Kind::lookup; }
  std::span<const Term> operands() const {
    return {args.data(), size_t{0} + !!args[0] + !!args[1] + !!args[2]};
  }
  // Of a base.
  uint32_t object() const { return imm >> 32; }
  uint32_t object_size() const { return static_cast<uint32_t>(imm); }
  bool operator==(const Node&) const = default;

  struct Hash {
    size_t operator()(const Node& node) const;
  };
};

// The value of a node that is not an unknown, from the values of its operands.
Bits compute(const Node& node, const std::array<Bits, 3>& in);

class Terms {
 public:
  using Value = Term;

  Term constant(unsigned width, uint64_t bits);
  Term truth(bool value) { return constant(1, value); }
  Term variable(unsigned width, uint64_t name);
  Term base(uint32_t object, uint32_t size);
  Term lookup(unsigned width, uint64_t function, Term argument);
  Term apply(Primitive op, Term left, Term right);
  Term extract(Term value, unsigned low, unsigned width);
  Term concat(Term low, Term high);
  Term sign_extend(Term value, unsigned width);
  Term select(Term condition, Term yes, Term no);

  Term equal(Term a, Term b) { return apply(Primitive::eq, a, b); }
  Term both(Term a, Term b) { return apply(Primitive::and_, a, b); }
  Term either(Term a, Term b) { return apply(Primitive::or_, a, b); }
  Term negate(Term a) { return invert(*this, a); }
  Term implies(Term a, Term b) { return either(negate(a), b); }

  // By value, since making a term can move the table.
  Node operator[](Term term) const { return nodes_[term]; }
  unsigned width(Term term) const { return nodes_[term].width; }
  size_t size() const { return nodes_.size(); }
  std::optional<uint64_t> known(Term term) const {
    if (nodes_[term].kind != Node::Kind::constant) return std::nullopt;
    return nodes_[term].imm;
  }
  // No value of the term, read as unsigned, is above this.
  uint64_t maximum(Term term) const { return maxima_[term]; }
  // Whether a sum or product always fits its width.
  bool never_wraps(const Node& node) const;

  Term normalise(const Node& node);
  // The node as it stands, with no rule applied.
  Term verbatim(const Node& node);

  // If set, hears of each use of a rule: its name, the node, and what the rule made of it.
  std::function<void(std::string_view, const Node&, Term)> on_rewrite;

 private:
  uint64_t find_maximum(const Node& node) const;

  IdVector<Term, Node> nodes_;
  IdVector<Term, uint64_t> maxima_;
  FlatMap<Node, Term, Node::Hash> normal_forms_;
};

static_assert(BitDomain<Terms>);

// Gives terms their values once the unknowns have theirs.
class Evaluator {
 public:
  // Asked once for each unknown, with the value of a lookup's argument.
  using Inputs = std::function<uint64_t(Term unknown, uint64_t argument)>;

  Evaluator(const Terms& terms, Inputs inputs) : terms_(terms), inputs_(std::move(inputs)) {}
  uint64_t operator()(Term term);

 private:
  const Terms& terms_;
  Inputs inputs_;
  FlatMap<Term, Bits> values_;
};

}  // namespace xcc::verifier
