#include "verifier/terms/terms.h"

#include <algorithm>
#include <bit>

#include "semantics/support/error.h"
#include "verifier/terms/rules.h"

namespace xcc::verifier {

using Kind = Node::Kind;

size_t Node::Hash::operator()(const Node& node) const {
  uint64_t hash =
      node.imm * 0xD6E8FEB86659FD93 +
      (static_cast<uint64_t>(node.kind) << 16 | static_cast<uint64_t>(node.op) << 8 | node.width);
  for (const Term arg : node.args) hash = (hash ^ hash >> 29 ^ arg.index) * 0xBF58476D1CE4E5B9;
  return hash ^ hash >> 32;
}

Bits compute(const Node& node, const std::array<Bits, 3>& in) {
  switch (node.kind) {
    case Kind::constant:
      return {node.imm, node.width};
    case Kind::primitive:
      return Integers::apply(node.op, in[0], in[1]);
    case Kind::extract:
      return Integers::extract(in[0], node.imm, node.width);
    case Kind::concat:
      return Integers::concat(in[0], in[1]);
    case Kind::sign_extend:
      return Integers::sign_extend(in[0], node.width);
    case Kind::select:
      return Integers::select(in[0], in[1], in[2]);
    default:
      throw InternalError("an unknown has no value of its own");
  }
}

static Node node_of(Kind kind, unsigned width, std::array<Term, 3> args, uint64_t imm = 0) {
  if (width == 0 || width > 64) throw InternalError("a term must have from 1 to 64 bits");
  return {.kind = kind, .width = static_cast<uint8_t>(width), .args = args, .imm = imm};
}

Term Terms::constant(unsigned width, uint64_t bits) {
  return normalise(node_of(Kind::constant, width, {}, bits & low_mask(width)));
}

Term Terms::variable(unsigned width, uint64_t name) {
  return normalise(node_of(Kind::variable, width, {}, name));
}

Term Terms::base(uint32_t object, uint32_t size) {
  return normalise(node_of(Kind::base, 16, {}, uint64_t{object} << 32 | size));
}

Term Terms::lookup(unsigned width, uint64_t function, Term argument) {
  return normalise(node_of(Kind::lookup, width, {argument}, function));
}

Term Terms::apply(Primitive op, Term left, Term right) {
  if (width(left) != width(right)) throw InternalError("the operands of a term differ in width");
  Node node = node_of(Kind::primitive, op >= Primitive::eq ? 1 : width(left), {left, right});
  node.op = op;
  return normalise(node);
}

Term Terms::extract(Term value, unsigned low, unsigned width) {
  if (low + width > this->width(value)) throw InternalError("a slice lies outside its term");
  return width == this->width(value) ? value
                                     : normalise(node_of(Kind::extract, width, {value}, low));
}

Term Terms::concat(Term low, Term high) {
  return normalise(node_of(Kind::concat, width(low) + width(high), {low, high}));
}

Term Terms::sign_extend(Term value, unsigned width) {
  return width == this->width(value) ? value
                                     : normalise(node_of(Kind::sign_extend, width, {value}));
}

Term Terms::select(Term condition, Term yes, Term no) {
  return normalise(node_of(Kind::select, width(yes), {condition, yes, no}));
}

Term Terms::verbatim(const Node& node) {
  maxima_.push_back(find_maximum(node));
  return nodes_.add(node);
}

Term Terms::normalise(const Node& node) {
  if (const Term* found = normal_forms_.find(node)) return *found;
  Term result;
  if (node.kind > Kind::lookup) {
    for (const Rule& rule : rules()) {
      if (rule.kind && *rule.kind != node.kind) continue;
      result = rule.rewrite(*this, node);
      if (!result) continue;
      if (on_rewrite) on_rewrite(rule.name, node, result);
      break;
    }
  }
  if (!result) result = verbatim(node);
  return normal_forms_[node] = result;
}

bool Terms::never_wraps(const Node& node) const {
  const uint64_t a = maximum(node.args[0]), b = maximum(node.args[1]), limit = low_mask(node.width);
  return node.op == Primitive::add ? a <= limit - b : b == 0 || a <= limit / b;
}

uint64_t Terms::find_maximum(const Node& node) const {
  const uint64_t all = low_mask(node.width);
  const uint64_t a = node.args[0] ? maximum(node.args[0]) : 0;
  const uint64_t b = node.args[1] ? maximum(node.args[1]) : 0;
  if (node.kind == Kind::constant) return node.imm;
  if (node.kind == Kind::extract) return std::min(all, a >> node.imm);
  if (node.kind == Kind::concat) return a + (b << width(node.args[0]));
  if (node.kind == Kind::select) return std::max(b, maximum(node.args[2]));
  if (node.kind != Kind::primitive) return all;
  const bool by_constant = known(node.args[1]) && b != 0;
  switch (node.op) {
    case Primitive::add:
      return never_wraps(node) ? a + b : all;
    case Primitive::mul:
      return never_wraps(node) ? a * b : all;
    case Primitive::udiv:
      return by_constant ? a / b : all;
    case Primitive::urem:
      return by_constant ? std::min(a, b - 1) : a;
    case Primitive::lshr:
      return a;
    case Primitive::and_:
      return std::min(a, b);
    case Primitive::or_:
    case Primitive::xor_:
      return low_mask(std::bit_width(a | b));
    default:
      return all;
  }
}

uint64_t Evaluator::operator()(Term term) {
  for (std::vector<Term> stack{term}; !stack.empty();) {
    const Term top = stack.back();
    const Node node = terms_[top];
    const size_t depth = stack.size();
    std::array<Bits, 3> in;
    for (size_t i = 0; i < node.operands().size(); ++i) {
      if (const Bits* value = values_.find(node.args[i])) {
        in[i] = *value;
      } else {
        stack.push_back(node.args[i]);
      }
    }
    if (stack.size() != depth) continue;
    stack.pop_back();
    if (values_.contains(top)) continue;
    const Bits value = node.is_unknown() ? Integers::constant(node.width, inputs_(top, in[0].value))
                                         : compute(node, in);
    values_[top] = value;
  }
  return values_[term].value;
}

}  // namespace xcc::verifier
