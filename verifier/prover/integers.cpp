// A query about sums and their order is slow bit by bit, and quick as linear arithmetic. Each term
// becomes its unsigned value, and each wrap a case of its own.
#include <z3++.h>

#include <algorithm>

#include "verifier/prover/solver.h"

namespace xcc::verifier {
namespace {

using Kind = Node::Kind;
using P = Primitive;

constexpr unsigned kWidest = 32;

bool is_linear(const Query& query, const Node& node) {
  if (node.width > kWidest) return false;
  if (node.kind != Kind::primitive) return true;
  if (node.op == P::mul) return query.nodes[node.args[1]].kind == Kind::constant;
  if (node.op >= P::and_ && node.op <= P::xor_) return node.width == 1;
  return node.op == P::add || node.op == P::sub || node.op >= P::eq;
}

class Encoding {
 public:
  explicit Encoding(const Query& query, unsigned budget) : query_(query) {
    solver_.set("rlimit", budget);
    for (const Node& node : query.nodes) values_.push_back(value_of(node));
    for (const Term assertion : query.assertions) solver_.add(values_[assertion] == 1);
  }

  bool is_impossible() { return solver_.check() == z3::unsat; }

 private:
  z3::expr power(unsigned bits) { return context_.int_val(uint64_t{1} << bits); }
  z3::expr bit(const z3::expr& holds) {
    return z3::ite(holds, context_.int_val(1), context_.int_val(0));
  }

  z3::expr unknown(unsigned bits) {
    if (bits == 0) return context_.int_val(0);
    const z3::expr value = context_.constant(context_.int_symbol(names_++), context_.int_sort());
    solver_.add(value >= 0 && value < power(bits));
    return value;
  }

  // Of a number from 0 to below 2^`all`.
  z3::expr slice(const z3::expr& whole, unsigned all, unsigned low, unsigned width) {
    const z3::expr part = unknown(width);
    solver_.add(whole ==
                unknown(low) + part * power(low) + unknown(all - low - width) * power(low + width));
    return part;
  }

  z3::expr with_sign(Term term) {
    const unsigned width = query_.nodes[term].width;
    return z3::ite(values_[term] < power(width - 1), values_[term], values_[term] - power(width));
  }

  z3::expr value_of(const Node& node) {
    const auto in = [&](size_t i) { return values_[node.args[i]]; };
    const auto first_width = [&] { return query_.nodes[node.args[0]].width; };
    switch (node.kind) {
      case Kind::constant:
        return context_.int_val(node.imm);
      case Kind::primitive:
        return apply(node, in(0), in(1));
      case Kind::extract:
        return slice(in(0), first_width(), node.imm, node.width);
      case Kind::concat:
        return in(0) + in(1) * power(first_width());
      case Kind::sign_extend:
        return z3::ite(in(0) < power(first_width() - 1), in(0),
                       with_sign(node.args[0]) + power(node.width));
      case Kind::select:
        return z3::ite(in(0) == 1, in(1), in(2));
      default:
        return unknown(node.width);
    }
  }

  z3::expr apply(const Node& node, const z3::expr& a, const z3::expr& b) {
    const z3::expr modulus = power(node.width);
    switch (node.op) {
      case P::add:
        return z3::ite(a + b < modulus, a + b, a + b - modulus);
      case P::sub:
        return z3::ite(b <= a, a - b, a - b + modulus);
      case P::mul:
        return slice(a * b, 2 * node.width, 0, node.width);
      case P::and_:
        return bit(a == 1 && b == 1);
      case P::or_:
        return bit(a == 1 || b == 1);
      case P::xor_:
        return bit(a != b);
      case P::eq:
        return bit(a == b);
      case P::ult:
        return bit(a < b);
      default:
        return bit(with_sign(node.args[0]) < with_sign(node.args[1]));
    }
  }

  const Query& query_;
  z3::context context_;
  z3::solver solver_{context_, z3::solver::simple()};
  IdVector<Term, z3::expr> values_;
  int names_ = 0;
};

}  // namespace

bool Solver::is_impossible_in_integers(const Query& query, unsigned budget) {
  const auto suits = [&](const Node& node) { return is_linear(query, node); };
  if (!std::ranges::all_of(query.nodes, suits)) return false;
  try {
    return Encoding(query, budget).is_impossible();
  } catch (const z3::exception&) {
    return false;  // Z3 throws when the budget ends outside its search
  }
}

}  // namespace xcc::verifier
