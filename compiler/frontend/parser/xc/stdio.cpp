// `Stdio.printf`, which is the library's `printf` with its format fitted to its arguments.
#include "compiler/frontend/parser/parser.h"

namespace xcc::c {
namespace {

// The type of the object `Stdio`, in runtime/include/Stdio.xc.
constexpr std::string_view kStdioTag = "__stdio";

bool is_one_of(char letter, std::string_view letters) {
  return letters.find(letter) != std::string_view::npos;
}

bool is_method(const Token& name) { return name.is("printf") || name.is("print"); }

// Rewrites a format so that each integer conversion takes its argument's size.
class FormatFitter {
 public:
  FormatFitter(std::span<const Expr*> arguments, Typer& typer, Diagnostics& diagnostics)
      : arguments_(arguments), typer_(typer), diagnostics_(diagnostics) {}

  std::string fit(std::string_view rest, Location where) {
    std::string fitted;
    for (size_t start = 0; (start = rest.find('%')) != std::string_view::npos;) {
      const size_t size = rest.find_first_not_of("-+ #0123456789.*", start + 1);
      const size_t last = rest.find_first_not_of("hljztL", size);
      if (last == std::string_view::npos) break;
      for (const char flag : rest.substr(start, size - start)) {
        if (flag == '*') pass_as(take_integer(), basic(TypeKind::int_));
      }
      fitted += rest.substr(0, size);
      fitted += conversion(rest.substr(size, last + 1 - size), where);
      rest.remove_prefix(last + 1);
    }
    return fitted += rest;
  }

 private:
  // Null if the next argument is missing or is not an integer.
  const Expr** take_integer() {
    if (taken_ == arguments_.size()) return nullptr;
    const Expr*& argument = arguments_[taken_++];
    if (!argument->type->is_integer()) return nullptr;
    argument = typer_.settled(typer_.sized(typer_.value(argument)));
    return &argument;
  }

  void pass_as(const Expr** argument, const Type* type) {
    if (argument) *argument = typer_.convert(*argument, type);
  }

  // Takes and gives a size modifier and a letter.
  std::string conversion(std::string_view written, Location where) {
    char letter = written.back();
    if (letter == '%') return std::string(written);
    const Expr** argument = take_integer();
    if (letter == '@') diagnostics_.error(where, "'%@' prints classes, which are not supported");
    if (letter == 'e' && argument) {
      diagnostics_
          .error(where, "'%e' is ambiguous: it prints a float in C, and an enum's name in xc")
          .note("cast the argument to 'double', or print its number with '%d'");
    }
    if (letter == 'c') pass_as(argument, basic(TypeKind::int_));
    if (!argument || !is_one_of(letter, "bdiouxX")) return std::string(written);
    const Type& type = *(*argument)->type;
    if (!is_one_of(letter, "di")) {
      pass_as(argument, fixed(type.width(), false));
    } else if (!type.is_signed() && type.size() > 1) {
      letter = 'u';
    }
    return std::string(type.size() / 4, 'l') + letter;
  }

  std::span<const Expr*> arguments_;
  size_t taken_ = 0;
  Typer& typer_;
  Diagnostics& diagnostics_;
};

}  // namespace

// use-declaration: "use" "Stdio" ";"
bool Parser::use_declaration() {
  if (!peek().is_in_xc() || !peek().is("use") || !peek(1).is("Stdio")) return false;
  position_ += 2;
  expect(";");
  return uses_stdio_ = true;
}

// stdio-use: ["Stdio" "."] ("printf" | "print") arguments
// Null if this name begins no such thing.
const Expr* Parser::stdio_use(const Token& name) {
  if (!name.is_in_xc() || (!name.is("Stdio") && !is_method(name))) return nullptr;
  const Name* meaning = scopes_.find(name.text);
  const Entity* entity = meaning ? meaning->entity : nullptr;
  if (is_method(name)) {
    const bool is_own =
        meaning && !(name.is("printf") && entity && entity->is_external() && !entity->is_defined);
    if (!uses_stdio_ || is_own || !peek().is("(")) return nullptr;
  } else {
    if (!entity || !entity->type || !entity->type->tag || entity->type->tag->name != kStdioTag)
      return nullptr;
    expect(".");
    if (const Token& method = identifier(); !is_method(method)) {
      diagnostics_.fail(method.location, "'Stdio.{}' is not supported; use 'Stdio.printf'",
                        method.text);
    }
  }
  const bool has_format = previous().is("printf");
  Exprs given = arguments();
  if (!has_format) {
    if (given.size() != 1) diagnostics_.fail(name.location, "'print' takes one argument");
    const Type& type = *given[0]->type;
    const std::string_view conversion = type.is_integer() ? "%d" : type.is_floating() ? "%f" : "%s";
    given.insert(given.begin(), string_constant(conversion, name.location));
  }
  const Entity* format = given.empty() ? nullptr : given[0]->entity;
  if (format && format->is_string && format->type->target->size() == 1) {
    const Location where = given[0]->location;
    FormatFitter fitter({given.begin() + 1, given.end()}, typer_, diagnostics_);
    given[0] = string_constant(fitter.fit(text_of(*format), where), where);
  }
  return library_call("printf", std::move(given), name.location);
}

}  // namespace xcc::c
