// The dialect's arithmetic, in which nothing is promoted to `int`. docs/xc.md states the rules.
#include "compiler/frontend/typing/typer.h"

namespace xcc::c {

using ir::Op;
using Kind = Expr::Kind;
using Literal = Expr::Literal;

bool follows_xc(const Expr& left, const Expr& right) {
  return (left.type->is_fixed || left.is_literal()) && (right.type->is_fixed || right.is_literal());
}

static const Type* bool_type() { return fixed(TypeKind::bool_); }

// Beside one of C's types it has the type of a decimal constant.
const Expr* Typer::literal(Exact number, Location where, Literal kind) {
  using enum TypeKind;
  if (number < INT64_MIN) number = static_cast<int64_t>(number);
  const Type* type = basic(unsigned_long_long);
  for (const TypeKind smaller : {long_long, long_, int_}) {
    if (values_of(*basic(smaller)).holds(number)) type = basic(smaller);
  }
  return make({.type = type,
               .location = where,
               .value = static_cast<uint64_t>(number) & low_mask(type->width()),
               .literal = kind});
}

const Expr* Typer::sized(const Expr* value) {
  return value->is_literal() ? convert(value, fixed_type_holding(values_of(*value))) : value;
}

// A mask such as `~1` is filled with ones to the other operand's width, and keeps it unsigned.
const Expr* Typer::sized_beside(const Expr* value, const Type& other) {
  if (value->literal != Literal::mask || !value->is_negative()) return sized(value);
  const Exact cleared = ~number_of(*value);
  const unsigned width = std::max(fixed_type_holding({cleared, cleared})->width(), other.width());
  return convert(value, fixed(width, false));
}

const Expr* Typer::settled(const Expr* value) {
  if (!value->type->is_fixed || !(value->is(Kind::binary) || value->is(Kind::conditional))) {
    return value;
  }
  return make({Kind::convert, value->type, value->location, {value}});
}

const Expr* Typer::truth(bool holds, const Type* type, bool is_literal, Location where) {
  return is_literal ? literal(holds, where) : constant(type, holds, where);
}

const Expr* Typer::fixed_unary(const Token& op, const Expr* operand) {
  const Location where = op.location;
  if (op.is("+")) return operand;
  if (operand->is_literal()) {
    const Exact number = number_of(*operand);
    return op.is("-") ? literal(-number, where) : literal(~number, where, Literal::mask);
  }
  const Type* type = fixed(operand->type->width(), op.is("-") || operand->type->is_signed());
  operand = convert(operand, type);
  return op.is("-") ? operation(Op::sub, type, constant(type, 0, where), operand, where)
                    : operation(Op::xor_, type, operand, constant(type, UINT64_MAX, where), where);
}

const Expr* Typer::fixed_binary(const BinaryOperator& op, const Expr* left, const Expr* right,
                                Location where) {
  if (ir::is_comparison(op.signed_op)) return fixed_comparison(op, left, right, where);
  if (left->is_literal() && right->is_literal()) return literal_binary(op, *left, *right, where);
  const bool is_by_literal = right->is_literal();
  left = sized_beside(left, *right->type);
  right = sized_beside(right, *left->type);
  unsigned width = std::max(left->type->width(), right->type->width());
  if (op.signed_op == Op::shl && is_by_literal && number_of(*right) >= left->type->width()) {
    width = std::max(width, left->type->width() + number_of(*right) <= 16 ? 16U : 32U);
  }
  const Type* type = fixed(width, left->type->is_signed() || right->type->is_signed());
  return fixed_operation(op, convert(left, type), right, where);
}

// In 64 bits, which are signed unless both operands and so the result cannot be negative.
const Expr* Typer::literal_binary(const BinaryOperator& op, const Expr& left, const Expr& right,
                                  Location where) {
  const bool is_signed = left.is_negative() || right.is_negative() ||
                         (op.signed_op == Op::sub && number_of(left) < number_of(right));
  const Expr* result = fixed_operation(op, convert(&left, fixed(64, is_signed)), &right, where);
  if (!result->is(Kind::constant)) return result;
  const bool is_mask = left.literal == Literal::mask || right.literal == Literal::mask;
  return literal(number_of(*result), where, is_mask ? Literal::mask : Literal::number);
}

// The left operand has the result's type. Lowering sees to a shift count that is not constant.
const Expr* Typer::fixed_operation(const BinaryOperator& op, const Expr* left, const Expr* right,
                                   Location where) {
  const Type* type = left->type;
  const Op code = op.op(type->is_signed());
  if (!ir::is_shift(code)) {
    check_divisor(code, *right, where);
    return operation(code, type, left, convert(right, type), where);
  }
  if (!right->is(Kind::constant) || right->value < type->width()) {
    return operation(code, type, left, right, where);
  }
  if (code != Op::ashr) return operation(Op::and_, type, left, constant(type, 0, where), where);
  return operation(code, type, left, constant(type, type->width() - 1, where), where);
}

const Expr* Typer::fixed_comparison(const BinaryOperator& op, const Expr* left, const Expr* right,
                                    Location where) {
  const bool are_literals = left->is_literal() && right->is_literal();
  left = sized(left);
  right = sized(right);
  // To widen only so as to compare across signs is not the writer's doing.
  if (left->type->size() >= right->type->size()) left = settled(left);
  if (right->type->size() >= left->type->size()) right = settled(right);
  const Type* type = fixed_type_holding(values_of(*left) | values_of(*right));
  const Expr* result =
      type ? compare_as(type, op, left, right, where) : compare_with_u64(op, left, right, where);
  return are_literals ? literal(result->value, where) : result;
}

const Expr* Typer::compare_as(const Type* type, const BinaryOperator& op, const Expr* left,
                              const Expr* right, Location where) {
  if (op.swaps_operands) std::swap(left, right);
  return operation(op.op(type->is_signed()), bool_type(), convert(left, type), convert(right, type),
                   where, op.swaps_operands);
}

// No type holds both a negative number and every `u64`, so the sign is tested first.
const Expr* Typer::compare_with_u64(const BinaryOperator& op, const Expr* left, const Expr* right,
                                    Location where) {
  std::vector<const Expr*> stores;
  for (const Expr** operand : {&left, &right}) {
    if ((*operand)->is(Kind::constant)) continue;
    const Expr* kept = temporary((*operand)->type, where);
    stores.insert(stores.begin(), assign(kept, *operand, where));
    *operand = value(kept);
  }
  const bool is_left_signed = left->type->is_signed();
  const auto number = [&](bool is_one) { return constant(fixed(8, false), is_one, where); };
  const Expr* is_negative =
      fixed_comparison(*binary_operator("<"), is_left_signed ? left : right, number(false), where);
  const Expr* result = conditional(
      is_negative, fixed_comparison(op, number(!is_left_signed), number(is_left_signed), where),
      compare_as(fixed(64, false), op, left, right, where), where);
  for (const Expr* store : stores) result = comma(store, result, where);
  return result;
}

}  // namespace xcc::c
