// Implicit conversions and casts.
#include "compiler/frontend/typing/floats.h"
#include "compiler/frontend/typing/suspicions.h"
#include "compiler/frontend/typing/typer.h"
#include "semantics/domain/bits.h"

namespace xcc::c {

using Kind = Expr::Kind;

bool is_null_pointer(const Expr& expr) {
  if (!expr.is(Kind::constant) || expr.value != 0 || expr.type->is_floating()) return false;
  return expr.type->is_integer() ||
         (expr.type->target->is_void() && expr.type->target->qualifiers == 0);
}

void Typer::note_read(const Expr& lvalue) const {
  if (lvalue.entity && !lvalue.entity->first_read.file && diagnostics_.unevaluated == 0) {
    lvalue.entity->first_read = lvalue.location;
  }
}

// The constant that a scalar variable always holds, if there is one.
static const Expr* constant_held_by(const Expr& lvalue) {
  const Entity* variable = lvalue.is(Kind::entity) ? lvalue.entity : nullptr;
  if (!variable || !variable->type->is_scalar() || !variable->type->holds(kConst) ||
      variable->type->holds(kVolatile) || variable->requests.is_weak || !variable->initialiser ||
      variable->initialiser->size() != 1)
    return nullptr;
  const Expr* value = variable->initialiser->front().value;
  return static_value(*value) ? value : nullptr;
}

const Expr* Typer::value(const Expr* expr) {
  const Type* type = expr->type;
  if (type->is_array()) return pointer_to(expr, types_.pointer_to(type->target));
  if (type->is_function()) return pointer_to(expr, types_.pointer_to(type));
  if (!expr->is_lvalue() && !expr->is(Kind::member)) return expr;
  if (!type->is_void()) require_sized(*type, expr->location, "value of");
  check_bounds(*expr, diagnostics_);
  note_read(*expr);
  if (const Expr* held = folds_const_objects ? constant_held_by(*expr) : nullptr) {
    if (diagnostics_.unevaluated == 0)
      diagnostics_.extension(expr->location, "a variable in a constant");
    Expr copy = *held;
    copy.location = expr->location;
    return make(std::move(copy));
  }
  return make({.kind = Kind::load,
               .type = types_.unqualified(type),
               .location = expr->location,
               .operands = {expr},
               .bits = expr->bits});
}

static const Type* promoted(const Expr& expr) {
  return promoted(expr.type, expr.bits ? expr.bits.width : expr.type->width());
}

const Expr* Typer::promote(const Expr* expr) {
  expr = value(expr);
  return convert(expr, promoted(*expr));
}

// Each rank is wider than the one below, so the later kind always wins.
const Type* Typer::common_type(const Expr* left, const Expr* right) {
  return basic(std::max(promoted(*left)->kind, promoted(*right)->kind));
}

const Expr* Typer::convert(const Expr* value, const Type* type) {
  type = types_.unqualified(type);
  if ((value->type == type && !value->bits && !value->is_literal()) || type->is_record())
    return value;
  check_widening(*value, *type, diagnostics_);
  if (type->is_bool()) value = condition(value);
  if (value->is(Kind::constant) && type->is_scalar()) {
    if (type->is_floating() || value->type->is_floating()) {
      return constant(type, convert_float(*value, *type), value->location);
    }
    return constant(type, type->is_bool() ? value->value != 0 : value->signed_value(),
                    value->location);
  }
  return make({Kind::convert, type, value->location, {value}});
}

static bool mixes_pointer_and_float(const Type& a, const Type& b) {
  return (a.is_pointer() && b.is_floating()) || (a.is_floating() && b.is_pointer());
}

const Expr* Typer::cast(const Expr* expr, const Type* type, Location where) {
  const Raised ignored(diagnostics_.unevaluated, type->is_void() && expr->is(Kind::entity));
  expr = value(expr);
  const Type& from = *expr->type;
  const bool is_valid = type->is_scalar()
                            ? from.is_scalar() && !mixes_pointer_and_float(from, *type)
                            : type->is_void() || compatible_unqualified(from, *type);
  if (!is_valid) diagnostics_.fail(where, "cannot cast '{}' to '{}'", from.name(), type->name());
  if (type->is_record()) {
    diagnostics_.warning(Warning::record_cast, where, "a cast to '{}', which is not a scalar",
                         type->name());
  }
  return settled(convert(expr, type));
}

Warning warning_of_alike(const Type& a, const Type& b) {
  const bool has_char = a.kind == TypeKind::char_ || b.kind == TypeKind::char_;
  return has_char && (a.is_signed() || b.is_signed()) ? Warning::char_sign : Warning::pointer_sign;
}

void Typer::check_pointer_conversion(const Expr& from, const Type& to, std::string_view use) {
  const auto warn = [&](Warning kind, std::string_view problem) {
    diagnostics_.warning(kind, from.location, "{} converts '{}' to '{}', {}", use,
                         from.type->name(), to.name(), problem);
  };
  if (to.is_bool() || (to.is_pointer() && is_null_pointer(from))) return;
  if (!to.is_pointer() || !from.type->is_pointer()) {
    return warn(Warning::int_conversion, "without a cast");
  }
  const Type &source = *from.type->target, &target = *to.target;
  const bool differ =
      !source.is_void() && !target.is_void() && !compatible_unqualified(source, target);
  if (differ && !alike(source, target)) {
    warn(Warning::incompatible_pointer_types, "an incompatible pointer type");
  } else if ((source.qualifiers & ~target.qualifiers) != 0 || (differ && source.is_pointer())) {
    warn(Warning::discarded_qualifiers,
         differ && source.is_pointer() ? "whose inner types differ" : "which discards a qualifier");
  } else if (differ) {
    warn(warning_of_alike(source, target), "which points to another integer type of that size");
  }
}

// Whether the constant has no more bits than the type, as a signed or as an unsigned number. Tables
// of signed bytes are often written in hex, but `int n = 40000` is a mistake.
static bool fits(const Expr& constant, const Type& type) {
  const unsigned width = type.width();
  if (type.is_signed() && width > 8 && constant.type->width() > width)
    return values_of(type).holds(number_of(constant));
  const uint64_t bits = constant.signed_value();
  return bits <= low_mask(width) ||
         as_signed(bits, width) == as_signed(bits, constant.type->width());
}

const Expr* Typer::assigned(const Expr* expr, const Type* type, std::string_view use) {
  expr = value(expr);
  const Type& from = *expr->type;
  const bool is_valid = type->is_record() ? compatible_unqualified(from, *type)
                                          : type->is_scalar() && from.is_scalar() &&
                                                !mixes_pointer_and_float(from, *type);
  if (!is_valid) {
    diagnostics_.fail(expr->location, "{} needs '{}', but the value has type '{}'", use,
                      type->name(), from.name());
  }
  if (type->is_pointer() || from.is_pointer()) check_pointer_conversion(*expr, *type, use);
  const Expr* result = convert(expr, type);
  if (expr->is_integer_constant() && type->is_integer() && !type->is_bool() &&
      !fits(*expr, *type)) {
    diagnostics_.warning(Warning::overflow, expr->location,
                         "conversion to '{}' changes the value to {}", type->name(),
                         result->signed_value());
  }
  return result;
}

const Expr* Typer::condition(const Expr* expr) {
  expr = value(expr);
  if (!expr->type->is_scalar()) {
    diagnostics_.fail(expr->location, "a condition must be a number or a pointer, not '{}'",
                      expr->type->name());
  }
  if (!expr->type->is_floating()) return expr;
  return operation(ir::Op::ne, basic(TypeKind::int_), expr, constant(expr->type, 0, expr->location),
                   expr->location);
}

}  // namespace xcc::c
