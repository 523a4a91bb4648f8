#include "compiler/frontend/typing/suspicions.h"

#include "compiler/frontend/typing/intervals.h"

namespace xcc::c {
using Kind = Expr::Kind;

static void check_equality_to(const Expr& value, const Expr& other, Location where,
                              Diagnostics& diagnostics) {
  if (const Entity* entity = addressed(other);
      entity && entity->is_string && !value.is(Kind::constant)) {
    diagnostics.warning(Warning::string_compare, where, "this compares addresses, not text")
        .note("use 'strcmp' to compare strings");
  }
  const Type& type = *value.type;
  if (!other.is_integer_constant() || value.is(Kind::constant) || !type.is_integer() ||
      type.size() != 1)
    return;
  const int64_t lowest = type.is_signed() ? INT8_MIN : 0, number = other.signed_value();
  if (type.is_signed() && !other.type->is_signed()) return;
  if (number >= lowest && number <= lowest + UINT8_MAX) return;
  diagnostics.warning(Warning::type_limits, where, "'{}' is never equal to {}", type.name(),
                      number);
  if (type.kind == TypeKind::char_ && number < 0 && diagnostics.unevaluated == 0)
    diagnostics.note("a plain 'char' is unsigned");
}

void check_equality(const Expr& left, const Expr& right, Location where, Diagnostics& diagnostics) {
  check_equality_to(left, right, where, diagnostics);
  check_equality_to(right, left, where, diagnostics);
}

// The numbers that an integer can be, before it was widened.
static Interval values_before_widening(const Expr& expr) {
  const Interval all = values_of(expr);
  if (!expr.is(Kind::convert) || !expr[0].type->is_integer()) return all;
  const Interval inner = values_before_widening(expr[0]);
  return all.holds(inner) ? inner : all;
}

void check_loop_condition(const Expr& test, Diagnostics& diagnostics) {
  if (!test.is_comparison() || !test[0].type->is_integer() || test.op == ir::Op::eq ||
      test.op == ir::Op::ne)
    return;
  const bool is_strict = test.op == ir::Op::ult || test.op == ir::Op::slt;
  if (values_before_widening(test[0]).high + is_strict > values_before_widening(test[1]).low)
    return;
  const Expr& counter = without_conversions(test[test[0].is(Kind::constant) ? 1 : 0]);
  diagnostics.warning(Warning::type_limits, test.location,
                      "this holds for every '{}', so it never ends the loop", counter.type->name());
}

void check_bounds(const Expr& lvalue, Diagnostics& diagnostics) {
  if (!lvalue.is(Kind::dereference) || !lvalue[0].is(Kind::binary)) return;
  const Expr &base = lvalue[0][0], &distance = lvalue[0][1];
  const Entity* array =
      base.is(Kind::address_of) && base[0].is(Kind::entity) ? base[0].entity : nullptr;
  if (!array || !array->type->is_array() || array->type->size() == 0 ||
      !distance.is(Kind::constant) || distance.value < array->type->size()) {
    return;
  }
  diagnostics.warning(Warning::array_bounds, lvalue.location, "this index is outside '{}'",
                      array->type->name());
}

void check_widening(const Expr& value, const Type& wider, Diagnostics& diagnostics) {
  if (!value.type->is_fixed || !wider.is_arithmetic() || wider.size() <= value.type->size()) return;
  if (!may_have_wrapped(value)) return;
  diagnostics
      .warning(Warning::widened_wrap, value.location,
               "this is computed in '{}', where it may wrap, and only then widened to '{}'",
               value.type->name(), wider.name())
      .note(fmt::format(
          "cast an operand to '{}' for the whole result, or the result to '{}' to let it wrap",
          wider.name(), value.type->name()));
}

void check_returned(const Expr& value, Diagnostics& diagnostics) {
  const Entity* entity = value.type->is_pointer() ? addressed(value) : nullptr;
  if (!entity || !entity->is_automatic) return;
  diagnostics.warning(Warning::return_local_addr, value.location,
                      "this returns the address of a local, whose life then ends");
}

// What a macro gives is left alone: it may serve as a value elsewhere.
void check_discarded(const Expr& value, Diagnostics& diagnostics) {
  const Entity* entity = addressed(value);
  if (value.location.expansion || value.type->is_void()) return;
  if (value.is(Kind::address_of) && entity && entity->type->is_function()) {
    diagnostics.warning(Warning::unused_value, value.location, "'{}' is not called", entity->name)
        .note("write '()' after it");
  } else if (value.is(Kind::binary) && !value.type->is_pointer()) {
    diagnostics.warning(Warning::unused_value, value.location,
                        "the result of this operator is not used");
    if (value.op == ir::Op::eq) diagnostics.note("write '=' to assign");
  }
}

}  // namespace xcc::c
