#include "verifier/prover/translate.h"

#include "semantics/support/error.h"

namespace xcc::verifier {
namespace {

z3::expr translate(Primitive op, const z3::expr& a, const z3::expr& b) {
  const auto bit = [&](const z3::expr& holds) {
    return z3::ite(holds, a.ctx().bv_val(1, 1), a.ctx().bv_val(0, 1));
  };
  switch (op) {
    case Primitive::add:
      return a + b;
    case Primitive::sub:
      return a - b;
    case Primitive::mul:
      return a * b;
    case Primitive::udiv:
      return z3::udiv(a, b);
    case Primitive::sdiv:
      return a / b;
    case Primitive::urem:
      return z3::urem(a, b);
    case Primitive::srem:
      return z3::srem(a, b);
    case Primitive::and_:
      return a & b;
    case Primitive::or_:
      return a | b;
    case Primitive::xor_:
      return a ^ b;
    case Primitive::shl:
      return z3::shl(a, b);
    case Primitive::lshr:
      return z3::lshr(a, b);
    case Primitive::ashr:
      return z3::ashr(a, b);
    case Primitive::eq:
      return bit(a == b);
    case Primitive::ult:
      return bit(z3::ult(a, b));
    case Primitive::slt:
      return bit(a < b);
  }
  throw InternalError("unknown primitive");
}

}  // namespace

z3::expr translate(z3::context& context, const Node& node, const IdVector<Term, z3::expr>& done) {
  const auto in = [&](size_t i) { return done[node.args[i]]; };
  switch (node.kind) {
    case Node::Kind::constant:
      return context.bv_val(node.imm, node.width);
    case Node::Kind::primitive:
      return translate(node.op, in(0), in(1));
    case Node::Kind::extract:
      return in(0).extract(node.imm + node.width - 1, node.imm);
    case Node::Kind::concat:
      return z3::concat(in(1), in(0));
    case Node::Kind::sign_extend:
      return z3::sext(in(0), node.width - in(0).get_sort().bv_size());
    case Node::Kind::select:
      return z3::ite(in(0) == 1, in(1), in(2));
    default:
      return context.constant(context.int_symbol(static_cast<int>(node.imm)),
                              context.bv_sort(node.width));
  }
}

}  // namespace xcc::verifier
