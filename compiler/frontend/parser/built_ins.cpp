// The names that need no declaration. runtime/predefined.h has those that can be macros.
#include <algorithm>
#include <bit>

#include "compiler/frontend/lexer/strings.h"
#include "compiler/frontend/parser/parser.h"

namespace xcc::c {

using Kind = Expr::Kind;

constexpr std::string_view kPrefix = "__builtin_";

void Parser::declare_built_ins() {
  const Type* boolean = basic(TypeKind::bool_);
  const Type* null =
      types_.add({.kind = TypeKind::pointer, .target = basic(TypeKind::void_), .is_nullptr = true});
  scopes_.built_in().names = {{"bool", {.type = boolean}},
                              {"false", {.enumerator = typer_.constant(boolean, 0, here())}},
                              {"true", {.enumerator = typer_.constant(boolean, 1, here())}},
                              {"nullptr", {.enumerator = typer_.constant(null, 0, here())}}};
}

const Expr* Parser::string_constant(std::string_view text, Location where) {
  const std::string spelling = quote(text);
  const Token literal{.kind = Token::Kind::string, .text = spelling, .location = where};
  return typer_.string({&literal, 1});
}

// `__builtin_NAME` is a form of its own, or else the library's `__NAME` or `NAME`.
const Expr* Parser::built_in(const Token& name) {
  const Location where = name.location;
  if (name.is("__func__") && function_.entity)
    return string_constant(function_.entity->name, where);
  if (name.text.starts_with("__atomic_") || name.text.starts_with("__sync_")) {
    diagnostics_.fail(where, "atomics are not supported");
  }
  if (name.is("__real__") || name.is("__imag__") || name.is("__real") || name.is("__imag")) {
    diagnostics_.fail(where, "complex numbers are not supported");
  }
  if (!name.text.starts_with(kPrefix)) return nullptr;
  const std::string_view rest = name.text.substr(kPrefix.size());
  const Expr* value = built_in_form(rest, where);
  if (!value) value = bit_function(std::string(rest), where);
  if (!value) value = library_function(rest, where);
  if (!value) diagnostics_.fail(where, "'{}' is not supported", name.text);
  return value;
}

static bool is_constant_or_string(const Expr& value) {
  return value.is(Kind::constant) ||
         (value.is(Kind::address_of) && value[0].entity && value[0].entity->is_string);
}

const Expr* Parser::built_in_form(std::string_view name, Location where) {
  const auto truth = [&](bool holds) {
    return typer_.constant(basic(TypeKind::int_), holds, where);
  };
  const auto operands = [&](size_t count, bool is_evaluated) {
    const Raised skipped(diagnostics_.unevaluated, !is_evaluated);
    Exprs found = arguments();
    if (found.size() != count) {
      diagnostics_.fail(where, "'{}{}' takes {} arguments, not {}", kPrefix, name, count,
                        found.size());
    }
    return found;
  };
  if (name == "alloca") return alloca_call(where);
  if (name == "constant_p")
    return truth(is_constant_or_string(*typer_.value(operands(1, false)[0])));
  if (name == "unreachable") {
    operands(0, true);
    return typer_.make({Kind::unreachable, basic(TypeKind::void_), where});
  }
  if (name == "expect") {
    const Exprs found = operands(2, true);
    const Expr* value = typer_.cast(found[0], basic(TypeKind::long_), where);
    return found[1]->is(Kind::constant) ? value : typer_.comma(found[1], value, where);
  }
  if (name == "choose_expr") {
    const Exprs found = operands(3, false);
    if (!found[0]->is_integer_constant()) diagnostics_.fail(where, "the choice must be constant");
    return found[found[0]->value != 0 ? 1 : 2];
  }
  if (name == "types_compatible_p") {
    expect("(");
    const Type* first = type_name();
    expect(",");
    const Type* second = type_name();
    expect(")");
    return truth(compatible_unqualified(*first, *second));
  }
  if (name != "va_area") return nullptr;
  if (!function_.entity || !function_.entity->type->is_variadic) {
    diagnostics_.fail(where, "'va_start' needs a function with variable arguments");
  }
  return typer_.make({Kind::variadic_area, types_.pointer_to(basic(TypeKind::char_)), where});
}

// What runtime/libc/bits.c gives.
static std::optional<uint64_t> fold_bit_function(std::string_view name, const Expr& argument) {
  const uint64_t bits = argument.value;
  const unsigned width = argument.type->width();
  const unsigned trailing = std::min<unsigned>(std::countr_zero(bits), width);
  if (name.starts_with("clz")) return width - std::bit_width(bits);
  if (name.starts_with("ctz")) return trailing;
  if (name.starts_with("ffs")) return bits == 0 ? 0 : trailing + 1;
  if (name.starts_with("popcount")) return std::popcount(bits);
  if (name.starts_with("parity")) return std::popcount(bits) % 2;
  if (name.starts_with("clrsb")) {
    return width - 1 - std::bit_width(argument.is_negative() ? bits ^ low_mask(width) : bits);
  }
  if (!name.starts_with("bswap")) return std::nullopt;
  uint64_t swapped = 0;
  for (unsigned at = 0; at < width; at += 8) swapped = swapped << 8 | (bits >> at & 0xFF);
  return swapped;
}

const Expr* Parser::bit_function(const std::string& name, Location where) {
  const Expr* function = library_function("__" + name, where);
  if (!function) return nullptr;
  const Expr* call = typer_.call(function, arguments(), where);
  const Expr& argument = *call->operands.back();
  const auto folded =
      argument.is(Kind::constant) ? fold_bit_function(name, argument) : std::nullopt;
  return folded ? typer_.constant(call->type, *folded, where) : call;
}

// It is in no scope, so the program's own declarations of that name cannot clash with it.
const Expr* Parser::library_function(std::string_view name, Location where) {
  const Entity* declared = library_.find(name);
  if (!declared) return nullptr;
  Entity*& function = library_functions_[declared->name];
  if (!function) {
    function = &unit_.entities.emplace_back(Entity{.name = declared->name,
                                                   .type = declared->type,
                                                   .location = where,
                                                   .linkage = Linkage::external,
                                                   .never_returns = declared->never_returns});
  }
  return typer_.reference(*function, where);
}

const Expr* Parser::library_call(std::string_view name, Exprs arguments, Location where) {
  return typer_.call(library_function(name, where), std::move(arguments), where);
}

// Linking resizes integer arguments that do not fit, but it cannot turn floats back.
static bool can_stand_for(const Entity& own, const Type& library) {
  const bool has_floats =
      library.target->is_floating() || std::ranges::any_of(library.parameters, &Type::is_floating);
  return own.type->is_function() &&
         (!own.is_defined || !has_floats || compatible(*own.type, library));
}

void Parser::check_library_names() {
  for (const auto& [name, function] : library_functions_) {
    const auto own = linked_.find(name);
    if (own == linked_.end() || can_stand_for(*own->second, *function->type)) continue;
    diagnostics_
        .error(function->location, "this calls the library's '{}', but the file has another", name)
        .note(own->second->location, "declare it before the call");
  }
}

}  // namespace xcc::c
