// -Wformat: compares the arguments of printf and scanf with the conversions of a literal format.
#include <span>

#include "compiler/frontend/typing/suspicions.h"

namespace xcc::c {
namespace {

// From its % to its letter.
struct Conversion {
  std::string_view text;

  bool has(std::string_view part) const { return text.find(part) != std::string_view::npos; }
  bool ends_in(std::string_view letters) const {
    return letters.find(text.back()) != std::string_view::npos;
  }
};

// Null for a pointer.
const Type* type_printed_by(Conversion conversion) {
  using enum TypeKind;
  if (conversion.ends_in("aAeEfFgG")) return basic(double_);
  if (conversion.ends_in("c")) return basic(int_);
  if (!conversion.ends_in("bdiouxX")) return nullptr;
  if (conversion.has("ll") || conversion.has("j")) return basic(long_long);
  return basic(conversion.has("l") ? long_ : int_);
}

// Null where any pointer will do.
const Type* type_scanned_by(Conversion conversion) {
  using enum TypeKind;
  if (conversion.ends_in("cs[")) return basic(conversion.has("l") ? unsigned_ : char_);
  if (conversion.has("hh")) return basic(signed_char);
  const Type* type = type_printed_by(conversion);
  const bool is_short = !conversion.has("l") && !conversion.has("L");
  return type && type->is_floating() && is_short ? basic(float_) : type;
}

bool is_stored_as(const Type& given, const Type& wanted) {
  return given.is_arithmetic() && given.is_floating() == wanted.is_floating() &&
         given.size() == wanted.size();
}

class FormatChecker {
 public:
  FormatChecker(Location format, std::span<const Expr* const> arguments, Diagnostics& diagnostics)
      : format_(format), arguments_(arguments), diagnostics_(diagnostics) {}

  void check(std::string_view text, bool scans) {
    for (size_t start = 0; (start = text.find('%')) != std::string_view::npos;) {
      const size_t last = text.find_first_not_of("-+ #0123456789.*hljztL", start + 1);
      if (last == std::string_view::npos) break;
      const Conversion conversion{text.substr(start, last + 1 - start)};
      text.remove_prefix(last + 1);
      if (conversion.ends_in("%")) continue;
      scans ? check_scan(conversion) : check_print(conversion);
      // The first character of a set can be a bracket.
      if (conversion.ends_in("["))
        text.remove_prefix(std::min(text.find(']', text.starts_with('^') ? 2 : 1), text.size()));
    }
    if (arguments_.empty()) return;
    diagnostics_.warning(Warning::format, arguments_[0]->location,
                         "the format has no conversion for this argument");
  }

 private:
  void check_print(Conversion conversion) {
    for (const char c : conversion.text) {
      if (c == '*') take_value(conversion, basic(TypeKind::int_));
    }
    take_value(conversion, type_printed_by(conversion));
  }

  void take_value(Conversion conversion, const Type* wanted) {
    const Expr* argument = take(conversion);
    if (!argument ||
        (wanted ? is_stored_as(*argument->type, *wanted) : argument->type->is_pointer()))
      return;
    warn(conversion, *argument, wanted ? fmt::format("'{}'", wanted->name()) : "a pointer");
  }

  void check_scan(Conversion conversion) {
    const Expr* argument = conversion.has("*") ? nullptr : take(conversion);
    if (!argument) return;
    const Type *given = argument->type, *wanted = type_scanned_by(conversion);
    if (given->is_pointer() &&
        (!wanted || !given->target->is_scalar() || is_stored_as(*given->target, *wanted)))
      return;
    warn(conversion, *argument, wanted ? fmt::format("'{} *'", wanted->name()) : "a pointer");
  }

  const Expr* take(Conversion conversion) {
    if (arguments_.empty()) {
      diagnostics_.warning(Warning::format, format_, "'{}' has no argument", conversion.text);
      return nullptr;
    }
    const Expr* argument = arguments_[0];
    arguments_ = arguments_.subspan(1);
    return argument;
  }

  void warn(Conversion conversion, const Expr& argument, const std::string& wanted) {
    diagnostics_.warning(Warning::format, argument.location, "'{}' needs {}, but this is '{}'",
                         conversion.text, wanted, argument.type->name());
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
  const bool scans = name == "scanf" || name == "fscanf" || name == "sscanf";
  if (!scans && name != "printf" && name != "fprintf" && name != "sprintf" && name != "snprintf")
    return;
  const size_t position = callee->type->parameters.size();
  const Entity* format = position < call.operands.size() ? addressed(call[position]) : nullptr;
  if (!format || !format->is_string) return;
  FormatChecker(call[position].location, std::span(call.operands).subspan(position + 1),
                diagnostics)
      .check(text_of(*format), scans);
}

}  // namespace xcc::c
