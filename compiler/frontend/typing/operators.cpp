// Unary, binary, conditional and assignment operators.
#include <bit>

#include "compiler/frontend/lexer/numbers.h"
#include "compiler/frontend/typing/floats.h"
#include "compiler/frontend/typing/suspicions.h"
#include "compiler/frontend/typing/typer.h"

namespace xcc::c {

using ir::Op;
using Kind = Expr::Kind;

static const Type* int_type() { return basic(TypeKind::int_); }

static const Type* truth_type(const Expr& left, const Expr& right) {
  return follows_xc(left, right) ? fixed(TypeKind::bool_) : int_type();
}

static bool takes_floats(Op op) {
  return op == Op::add || op == Op::sub || op == Op::mul || op == Op::sdiv;
}

// In `x += f()` the call cannot come between the read of x and the write, so it goes first.
static bool call_goes_first(const Expr& left, const Expr& right) {
  const Expr& read = left.is(Kind::convert) ? left[0] : left;
  return read.is(Kind::old_value) && right.has_call;
}

const Expr* Typer::operation(Op op, const Type* type, const Expr* left, const Expr* right,
                             Location where, bool is_reversed) {
  if (left->is(Kind::constant) && right->is(Kind::constant)) {
    if (left->type->is_floating()) return constant(type, fold_floats(op, *left, *right), where);
    const auto folded = fold(op, {left->value, left->type->width()},
                             {right->value, right->type->width()}, left->type->is_signed());
    if (folded && folded->overflowed) {
      diagnostics_.warning(Warning::overflow, where, "this overflows '{}', and wraps to {}",
                           type->name(), as_signed(folded->bits, type->width()));
    }
    if (folded) return constant(type, folded->bits, where);
  }
  if (const auto from = op == Op::sub ? static_value(*right) : std::nullopt; from && from->base) {
    const std::optional<StaticValue> to = static_value(*left);
    if (to && to->base == from->base) return constant(type, to->bits - from->bits, where);
  }
  return make({.kind = Kind::binary,
               .type = type,
               .location = where,
               .operands = {left, right},
               .op = op,
               .is_reversed = is_reversed || call_goes_first(*left, *right)});
}

const Expr* Typer::unary(const Token& op, const Expr* operand) {
  const Location where = op.location;
  if (op.is("&")) return address_of(operand, where);
  if (op.is("*")) return dereference(operand, where);
  if (op.is("!")) {
    operand = condition(operand);
    const Type* type = truth_type(*operand, *operand);
    if (!operand->is(Kind::constant)) return make({Kind::logical_not, type, where, {operand}});
    return truth(operand->value == 0, type, operand->is_literal(), where);
  }
  operand = value(operand);
  if (follows_xc(*operand, *operand)) return fixed_unary(op, operand);
  operand = promote(operand);
  const Type* type = operand->type;
  if (op.is("~") ? !type->is_integer() : !type->is_arithmetic()) {
    diagnostics_.fail(where, "invalid operand to unary '{}': '{}'", op.text, type->name());
  }
  if (op.is("+")) return operand;
  if (op.is("~") || type->is_floating()) {
    const uint64_t flipped = type->is_floating() ? sign_bit(*type) : UINT64_MAX;
    return operation(Op::xor_, type, operand, constant(type, flipped, where), where);
  }
  return operation(Op::sub, type, convert(constant(int_type(), 0, where), type), operand, where);
}

const Expr* Typer::binary(const BinaryOperator& op, const Expr* left, const Expr* right,
                          Location where) {
  if (op.is_logical()) return logical(op.spelling == "&&", left, right, where);
  left = value(left);
  right = value(right);
  const Type &a = *left->type, &b = *right->type;
  const Op code = op.signed_op;
  const bool compares = ir::is_comparison(code);
  if (code == Op::eq || code == Op::ne) check_equality(*left, *right, where, diagnostics_);
  if (follows_xc(*left, *right)) return fixed_binary(op, left, right, where);
  if (a.is_integer() && b.is_integer() && ir::is_shift(code)) return shift(op, left, right, where);
  if ((a.is_integer() && b.is_integer()) ||
      (a.is_arithmetic() && b.is_arithmetic() && (compares || takes_floats(code)))) {
    return arithmetic(op, left, right, where);
  }
  if ((a.is_pointer() && b.is_integer() && (code == Op::add || code == Op::sub)) ||
      (a.is_integer() && b.is_pointer() && code == Op::add)) {
    return pointer_sum(left, right, code == Op::sub, where);
  }
  if (a.is_pointer() && b.is_pointer() && code == Op::sub &&
      compatible_unqualified(*a.target, *b.target)) {
    return pointer_difference(left, right, where);
  }
  if (const Type* type = compares ? common_pointer_type(*left, *right, where) : nullptr) {
    if (code != Op::eq && code != Op::ne &&
        !(a.is_pointer() && b.is_pointer() && compatible_unqualified(*a.target, *b.target))) {
      diagnostics_.warning(Warning::pointer_order, where, "'{}' and '{}' have no order", a.name(),
                           b.name());
    }
    if (op.swaps_operands) std::swap(left, right);
    return operation(op.unsigned_op, int_type(), convert(left, type), convert(right, type), where,
                     op.swaps_operands);
  }
  diagnostics_.fail(where, "invalid operands to '{}': '{}' and '{}'", op.spelling, a.name(),
                    b.name());
}

void Typer::check_divisor(Op op, const Expr& divisor, Location where) {
  if (ir::is_division(op) && is_null_pointer(divisor)) {
    diagnostics_.warning(Warning::div_by_zero, where, "division by zero is undefined");
  }
}

const Expr* Typer::arithmetic(const BinaryOperator& op, const Expr* left, const Expr* right,
                              Location where) {
  const Type* type = common_type(left, right);
  const Op code = op.op(type->is_signed());
  if (type->is_integer()) check_divisor(code, *right, where);
  if (op.swaps_operands) std::swap(left, right);
  return operation(code, ir::is_comparison(code) ? int_type() : type, convert(left, type),
                   convert(right, type), where, op.swaps_operands);
}

const Expr* Typer::shift(const BinaryOperator& op, const Expr* left, const Expr* right,
                         Location where) {
  const bool is_reversed = call_goes_first(*left, *right);
  left = promote(left);
  const Type* type = left->type;
  if (right->is(Kind::constant) && right->is_negative()) {
    diagnostics_.warning(Warning::shift_count, right->location,
                         "shifting by a negative count is undefined");
  } else if (right->is(Kind::constant) && right->value >= type->width()) {
    diagnostics_
        .warning(Warning::shift_count, right->location,
                 "shifting '{}' by {} is undefined: it has {} bits", type->name(), right->value,
                 type->width())
        .note("convert the left operand to a wider type first");
  }
  return operation(op.op(type->is_signed()), type, left, right, where, is_reversed);
}

const Expr* Typer::logical(bool is_and, const Expr* left, const Expr* right, Location where) {
  left = condition(left);
  right = condition(right);
  const Type* type = truth_type(*left, *right);
  if (!left->is(Kind::constant)) {
    return make({is_and ? Kind::logical_and : Kind::logical_or, type, where, {left, right}});
  }
  const Expr* decider = (left->value != 0) == is_and ? right : left;
  if (left->is_literal() && right->is_literal())
    return truth(decider->value != 0, type, true, where);
  return convert(convert(decider, basic(TypeKind::bool_)), type);
}

void Typer::require_steps(const Type& element, Location where) {
  if (!element.is_void()) return require_sized(element, where, "arithmetic on a pointer to");
  diagnostics_.warning(Warning::pointer_arith, where,
                       "arithmetic on a pointer to void is an extension");
}

const Expr* Typer::pointer_sum(const Expr* left, const Expr* right, bool subtracts,
                               Location where) {
  const bool is_reversed = right->type->is_pointer();
  const Expr* pointer = is_reversed ? right : left;
  const Type& element = *pointer->type->target;
  require_steps(element, where);
  const Type* size_type = basic(TypeKind::unsigned_);
  const Expr* distance = convert(is_reversed ? left : right, size_type);
  if (element.size() != 1) {
    distance = operation(Op::mul, size_type, distance, size_of(element, where), where);
  }
  if (subtracts) {
    distance = operation(Op::sub, size_type, constant(size_type, 0, where), distance, where);
  }
  return operation(Op::ptr_add, pointer->type, pointer, distance, where, is_reversed);
}

// Whether a pointer is seen to lie in an array whose size an `int` can hold.
static bool is_in_short_array(const std::optional<StaticValue>& pointer) {
  const Type* type = pointer && pointer->base ? pointer->base->type : nullptr;
  return type && type->length && type->size() <= INT16_MAX;
}

// (left - right) / 2^shift, which is exact. The bytes between two elements of a long array are too
// many for an `int`, so there each address is shifted first.
const Expr* Typer::stepped_bytes(const Expr* left, const Expr* right, unsigned shift,
                                 Location where) {
  const Type* address = basic(TypeKind::unsigned_);
  const std::optional<StaticValue> a = static_value(*left), b = static_value(*right);
  const bool are_offsets = a && b && a->base == b->base;
  const unsigned later = is_in_short_array(a) || is_in_short_array(b) ? shift : 0;
  const auto shifted = [&](Op op, const Expr* value, unsigned count) {
    if (count == 0) return value;
    return operation(op, value->type, value, constant(int_type(), count, where), where);
  };
  left = are_offsets ? constant(address, a->bits, where) : convert(left, address);
  right = are_offsets ? constant(address, b->bits, where) : convert(right, address);
  const Expr* distance = operation(Op::sub, address, shifted(Op::lshr, left, shift - later),
                                   shifted(Op::lshr, right, shift - later), where);
  return shifted(Op::ashr, convert(distance, int_type()), later);
}

// What an odd number is multiplied by to give 1, in 16 bits. Each step doubles the right bits.
static uint16_t inverse_of(uint32_t odd) {
  uint32_t inverse = odd;
  while (static_cast<uint16_t>(inverse * odd) != 1) inverse *= 2 - inverse * odd;
  return inverse;
}

const Expr* Typer::pointer_difference(const Expr* left, const Expr* right, Location where) {
  const Type &element = *left->type->target, *address = basic(TypeKind::unsigned_);
  require_steps(element, where);
  if (element.variable_size) {
    const Type* wide = basic(TypeKind::long_);
    const Expr* bytes = operation(Op::sub, wide, convert(left, wide), convert(right, wide), where);
    return convert(operation(Op::sdiv, wide, bytes, convert(element.variable_size, wide), where),
                   int_type());
  }
  if (element.size() == 0) {
    diagnostics_.fail(where, "cannot subtract pointers to '{}': it is empty", element.name());
  }
  const unsigned shift = std::countr_zero(element.size());
  const Expr* distance = stepped_bytes(left, right, shift, where);
  const uint32_t odd = element.size() >> shift;
  if (odd == 1) return distance;
  // A division that leaves no remainder is a multiplication by the inverse.
  return convert(operation(Op::mul, address, convert(distance, address),
                           constant(address, inverse_of(odd), where), where),
                 int_type());
}

// None unless one is a pointer, and the other a pointer or an integer.
const Type* Typer::common_pointer_type(const Expr& left, const Expr& right, Location where) {
  const Type *a = left.type, *b = right.type;
  if (!a->is_pointer()) return b->is_pointer() ? common_pointer_type(right, left, where) : nullptr;
  if (!b->is_pointer() && !b->is_integer()) return nullptr;
  if (is_null_pointer(right)) return a;
  if (b->is_integer()) {
    diagnostics_.warning(Warning::int_conversion, where,
                         "this mixes the pointer '{}' with the integer '{}'", a->name(), b->name());
    return a;
  }
  if (is_null_pointer(left)) return b;
  const Type* target = basic(TypeKind::void_);
  if (compatible_unqualified(*a->target, *b->target)) {
    target = types_.composite(a->target, b->target);
  } else if (!a->target->is_void() && !b->target->is_void()) {
    diagnostics_.warning(alike(*a, *b) ? warning_of_alike(*a->target, *b->target)
                                       : Warning::incompatible_pointer_types,
                         where, "this mixes the incompatible pointer types '{}' and '{}'",
                         a->name(), b->name());
  }
  return types_.pointer_to(types_.qualified(target, a->target->qualifiers | b->target->qualifiers));
}

// It holds either arm's value, where a type can.
static const Type* fixed_type_for_arms(const Expr& yes, const Expr& no) {
  if (yes.type->is_bool() && no.type->is_bool()) return fixed(TypeKind::bool_);
  const auto values = [](const Expr& arm) {
    return arm.is_literal() ? values_of(arm) : values_of(*arm.type);
  };
  const Type* type = fixed_type_holding(values(yes) | values(no));
  return type ? type : fixed(64, true);
}

const Expr* Typer::conditional(const Expr* test, const Expr* yes, const Expr* no, Location where) {
  yes = value(yes);
  no = value(no);
  const Type &a = *yes->type, &b = *no->type;
  const bool are_literals = yes->is_literal() && no->is_literal();
  if (are_literals && test->is(Kind::constant)) return test->value != 0 ? yes : no;
  const Type* type = follows_xc(*yes, *no) && !are_literals   ? fixed_type_for_arms(*yes, *no)
                     : a.is_arithmetic() && b.is_arithmetic() ? common_type(yes, no)
                     : a.is_void() || b.is_void()             ? basic(TypeKind::void_)
                     : a.is_record() && a.tag == b.tag        ? &a
                                                       : common_pointer_type(*yes, *no, where);
  if (!type) {
    diagnostics_.fail(where, "the arms of '?:' do not match: '{}' and '{}'", a.name(), b.name());
  }
  if (a.is_void() != b.is_void() && (yes->is(Kind::statements) || no->is(Kind::statements))) {
    diagnostics_.extension(where, "a '?:' with only one void arm");
  } else if (a.is_void() != b.is_void()) {
    diagnostics_.warning(Warning::void_conditional, where, "only one arm of this '?:' is void");
  }
  if (test->is(Kind::constant)) return convert(test->value != 0 ? yes : no, type);
  return make({Kind::conditional, type, where, {test, convert(yes, type), convert(no, type)}});
}

const Expr* Typer::comma(const Expr* left, const Expr* right, Location where) {
  right = value(right);
  return make({.kind = Kind::comma,
               .type = right->type,
               .location = where,
               .operands = {value(left), right},
               .bits = right->bits});
}

void Typer::require_modifiable(const Expr& target, Location where) {
  const Type& type = *target.type;
  if (!target.is_lvalue()) {
    diagnostics_.fail(where, "cannot assign to a value that is not an lvalue");
  }
  if (type.is_array()) {
    diagnostics_.fail(where, "cannot assign to the array type '{}'", type.name());
  }
  require_sized(type, where, "cannot assign to");
  check_bounds(target, diagnostics_);
  if (!type.holds(kConst)) return;
  if (target.is(Kind::entity)) {
    diagnostics_.error(where, "cannot assign to '{}': it is const", target.entity->name)
        .note(target.entity->location, "it is declared here");
  } else {
    diagnostics_.error(where, "cannot assign to a const object of type '{}'", type.name());
  }
}

const Expr* Typer::assign(const Expr* target, const Expr* source, Location where) {
  require_modifiable(*target, where);
  if (target->entity) target->entity->may_be_set = true;
  const Type* type = types_.unqualified(target->type);
  return make({.kind = Kind::assign,
               .type = type,
               .location = where,
               .operands = {target, assigned(source, type, "assignment")},
               .bits = target->bits});
}

const Expr* Typer::update(const BinaryOperator& op, const Expr* target, const Expr* operand,
                          Location where, bool is_postfix) {
  require_modifiable(*target, where);
  const Type* type = types_.unqualified(target->type);
  note_read(*target);
  if (target->entity && target->entity->initialiser) target->entity->may_be_set = true;
  const Expr* old =
      make({.kind = Kind::old_value, .type = type, .location = where, .bits = target->bits});
  return make({.kind = Kind::update,
               .type = type,
               .location = where,
               .operands = {target, assigned(binary(op, old, operand, where), type, "assignment")},
               .bits = target->bits,
               .is_postfix = is_postfix});
}

}  // namespace xcc::c
