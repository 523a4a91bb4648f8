#include "compiler/frontend/typing/intervals.h"

#include <bit>

namespace xcc::c {
namespace {

using ir::Op;
using Kind = Expr::Kind;

struct Estimate {
  Interval values;
  bool may_have_wrapped = false;
};

Interval product(Interval a, Interval b) {
  const auto [low, high] =
      std::minmax({a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high});
  return {low, high};
}

// What the operator would give if its type had room. `all` stands for what is not worked out.
Interval exact_result(Op op, Interval a, Interval b, Interval all, unsigned width) {
  const bool are_natural = a.low >= 0 && b.low >= 0;
  const auto power = [&](Exact count) {
    return Exact{1} << (count < 0 || count > width ? width : static_cast<unsigned>(count));
  };
  const Exact highest = std::max(a.high, b.high);
  switch (op) {
    case Op::add:
      return {a.low + b.low, a.high + b.high};
    case Op::sub:
      return {a.low - b.high, a.high - b.low};
    case Op::mul:
      return product(a, b);
    case Op::shl:
      return product(a, Interval{power(b.high), power(b.high)} | Interval{1, power(b.low)});
    case Op::and_:
      if (a.low < 0 && b.low < 0) return all;
      return {0, std::min(a.low < 0 ? highest : a.high, b.low < 0 ? highest : b.high)};
    case Op::or_:
    case Op::xor_:
      return are_natural ? Interval{0, power(std::bit_width(static_cast<uint64_t>(highest))) - 1}
                         : all;
    case Op::lshr:
    case Op::ashr:
      return are_natural ? Interval{0, a.high / power(b.low)} : a | Interval{};
    case Op::udiv:
    case Op::sdiv:
      return are_natural ? Interval{0, a.high / std::max<Exact>(b.low, 1)} : all;
    default:
      return are_natural ? Interval{0, std::min(a.high, std::max<Exact>(b.high - 1, 0))} : all;
  }
}

// Only for types of up to 32 bits, whose products are exact. A mask or a cast shows that the
// writer wants the low bits, so it hides a wrap.
Estimate estimate(const Expr& expr) {
  const Interval all = values_of(expr);
  if (expr.is(Kind::convert) && expr[0].type->is_integer() &&
      expr[0].type->size() <= expr.type->size()) {
    const Interval values = estimate(expr[0]).values;
    return {all.holds(values) ? values : all};
  }
  if (expr.is(Kind::conditional)) {
    const Estimate yes = estimate(expr[1]), no = estimate(expr[2]);
    return {yes.values | no.values, yes.may_have_wrapped || no.may_have_wrapped};
  }
  if (!expr.is(Kind::binary) || expr.is_comparison() || !expr.type->is_fixed) return {all};
  const Estimate a = estimate(expr[0]), b = estimate(expr[1]);
  const Interval values = exact_result(expr.op, a.values, b.values, all, expr.type->width());
  if (!all.holds(values)) return {all, true};
  return {values, expr.op != Op::and_ && (a.may_have_wrapped || b.may_have_wrapped)};
}

}  // namespace

Exact number_of(const Expr& constant) {
  return constant.type->is_signed() ? Exact{constant.signed_value()} : Exact{constant.value};
}

Interval values_of(const Type& type) {
  if (type.is_bool()) return {0, 1};
  const Exact count = Exact{1} << type.width();
  return type.is_signed() ? Interval{-count / 2, count / 2 - 1} : Interval{0, count - 1};
}

Interval values_of(const Expr& expr) {
  if (!expr.is(Kind::constant)) return values_of(*expr.type);
  return {number_of(expr), number_of(expr)};
}

const Type* fixed_type_holding(Interval values) {
  for (const unsigned width : {8, 16, 32, 64}) {
    const Type* type = fixed(width, values.low < 0);
    if (values_of(*type).holds(values)) return type;
  }
  return nullptr;
}

bool may_have_wrapped(const Expr& expr) { return estimate(expr).may_have_wrapped; }

}  // namespace xcc::c
