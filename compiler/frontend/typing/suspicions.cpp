#include "compiler/frontend/typing/suspicions.h"

#include <span>

#include "compiler/frontend/typing/intervals.h"

namespace xcc::c {
namespace {

using Kind = Expr::Kind;

const Expr& without_conversions(const Expr& expr) {
  return expr.is(Kind::convert) ? without_conversions(expr[0]) : expr;
}

// The entity whose address this is.
const Entity* addressed(const Expr& expr) {
  const Expr& address = without_conversions(expr);
  return address.is(Kind::address_of) ? address[0].entity : nullptr;
}

// What a conversion takes; null if that is not known.
const Type* type_printed_by(std::string_view conversion) {
  using enum TypeKind;
  const auto ends_in = [&](std::string_view letters) {
    return letters.find(conversion.back()) != std::string_view::npos;
  };
  const auto has = [&](std::string_view part) {
    return conversion.find(part) != std::string_view::npos;
  };
  if (ends_in("aAeEfFgG")) return basic(double_);
  if (ends_in("c")) return basic(int_);
  if (!ends_in("bdiouxX")) return nullptr;
  return basic(has("ll") || has("j") ? long_long : has("l") ? long_ : int_);
}

class FormatChecker {
 public:
  FormatChecker(Location format, std::span<const Expr* const> arguments, Diagnostics& diagnostics)
      : format_(format), arguments_(arguments), diagnostics_(diagnostics) {}

  void check(std::string_view text) {
    for (size_t start = 0; (start = text.find('%')) != std::string_view::npos;) {
      const size_t last = text.find_first_not_of("-+ #0123456789.*hljztL", start + 1);
      if (last == std::string_view::npos) break;
      const std::string_view conversion = text.substr(start, last + 1 - start);
      text.remove_prefix(last + 1);
      for (const char c : conversion) {
        if (c == '*') take(conversion, basic(TypeKind::int_));
      }
      if (!conversion.ends_with('%')) take(conversion, type_printed_by(conversion));
    }
    if (arguments_.empty()) return;
    diagnostics_.warning(Warning::format, arguments_[0]->location,
                         "the format has no conversion for this argument");
  }

 private:
  // With no type it wants a pointer.
  void take(std::string_view conversion, const Type* wanted) {
    if (arguments_.empty()) {
      diagnostics_.warning(Warning::format, format_, "'{}' has no argument", conversion);
      return;
    }
    const Expr& argument = *arguments_[0];
    arguments_ = arguments_.subspan(1);
    const Type& given = *argument.type;
    if (wanted ? given.is_arithmetic() && given.is_floating() == wanted->is_floating() &&
                     given.size() == wanted->size()
               : given.is_pointer()) {
      return;
    }
    diagnostics_.warning(Warning::format, argument.location, "'{}' needs {}, but this is '{}'",
                         conversion, wanted ? fmt::format("'{}'", wanted->name()) : "a pointer",
                         given.name());
  }

  Location format_;
  std::span<const Expr* const> arguments_;
  Diagnostics& diagnostics_;
};

}  // namespace

void check_format(const Expr& call, Diagnostics& diagnostics) {
  const Entity* callee = addressed(call[0]);
  if (!callee || !callee->is_external() || callee->is_defined || !callee->type->is_variadic) return;
  const std::string_view name = callee->name;
  if (name != "printf" && name != "fprintf" && name != "sprintf" && name != "snprintf") return;
  const size_t position = callee->type->parameters.size();
  const Entity* format = position < call.operands.size() ? addressed(call[position]) : nullptr;
  if (!format || !format->is_string) return;
  std::string text;
  for (const InitialItem& item : *format->initialiser) text += static_cast<char>(item.value->value);
  FormatChecker(call[position].location, std::span(call.operands).subspan(position + 1),
                diagnostics)
      .check(text.substr(0, text.find('\0')));
}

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
