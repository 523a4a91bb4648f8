// The translation unit as a whole, and recovery from errors.
#include "compiler/frontend/parser/parser.h"

#include "compiler/frontend/parser/xc/refusals.h"
#include "compiler/frontend/source/spelling.h"

namespace xcc::c {

// Whether this begins `name() {`, `name(a, b) {` or `name(a, b) int a;`.
static bool starts_old_definition(std::span<const Token> tokens) {
  if (!tokens[0].is(Token::Kind::identifier) || !tokens[1].is("(")) return false;
  size_t end = 2;
  while (tokens[end].is(Token::Kind::identifier) && tokens[end + 1].is(",")) end += 2;
  if (tokens[end].is(Token::Kind::identifier)) ++end;
  if (!tokens[end].is(")")) return false;
  const Token& after = tokens[end + 1];
  return after.is("{") || (end > 2 && after.is_word() && !after.text.starts_with("__"));
}

// Old-style code shows itself by defining a function without a prototype.
static bool is_old_style(std::span<const Token> tokens) {
  int depth = 0;
  for (size_t i = 0; i + 1 < tokens.size(); ++i) {
    if (tokens[i].is("{")) ++depth;
    if (tokens[i].is("}")) --depth;
    if (depth == 0 && starts_old_definition(tokens.subspan(i))) return true;
  }
  return false;
}

// translation-unit: (declaration | ";")*
void Parser::translation_unit() {
  declare_built_ins();
  if (unit_.is_xc) {
    refuse_unsupported_xc(tokens_, diagnostics_);
    declare_xc_names();
    index_function_heads();
  } else if (is_old_style(tokens_)) {
    diagnostics_.allow_old_style();
  }
  while (!at_end()) {
    const size_t start = position_;
    try {
      Stmts none;
      if (!accept(";") && !use_declaration()) declaration(none);
    } catch (const Abandoned&) {
      recover(start);
      if (position_ == start) next();
    }
  }
  read_postponed_bodies();
  diagnostics_.stop_on_errors();
  finish_unit();
}

const Token& Parser::identifier() {
  if (!peek().is(Token::Kind::identifier)) expected("an identifier");
  return next();
}

static std::string_view header_declaring(std::string_view name) {
  if (name == "NULL" || name == "size_t" || name == "ptrdiff_t") return "stddef.h";
  if (name == "va_list") return "stdarg.h";
  const bool is_sized =
      (name.starts_with("int") || name.starts_with("uint")) && name.ends_with("_t");
  return is_sized ? "stdint.h" : "";
}

// Each name is reported once in a function.
void Parser::unknown_name(const Token& name, const std::string& problem) {
  if (name.is("thread_local")) diagnostics_.fail(name.location, "threads are not supported");
  if (name.is_in_xc()) refuse_xc_name(name, diagnostics_);
  if (function_.undeclared.insert(name.text).second) {
    diagnostics_.error(name.location, "{}", problem);
    const std::string_view header = header_declaring(name.text);
    if (!header.empty()) {
      diagnostics_.note(fmt::format("it comes from <{}>", header));
    } else {
      suggest(name.text, scopes_.all_names(), diagnostics_);
    }
  }
  throw Abandoned{};
}

// Skips the rest of the statement or declaration that began at `start`.
void Parser::recover(size_t start) {
  const size_t fault = std::exchange(position_, start);
  size_t braces = 0, brackets = 0, for_semicolons = 0;
  bool is_in_body = false;
  while (!at_end() && !(braces == 0 && peek().is("}") && position_ >= fault)) {
    const bool may_open_body = position_ == start || previous().is(")") || previous().is("else") ||
                               previous().is("__asm") || previous().is("asm") ||
                               previous().is("unroll");
    const Token& token = next();
    if (token.is("for") && braces == 0) for_semicolons = 2;
    if (token.is("(")) ++brackets;
    if (token.is(")") && brackets == 1) for_semicolons = 0;
    if (token.is(")") && brackets > 0) --brackets;
    if (token.is("{") && braces++ == 0) is_in_body = may_open_body;
    if (token.is("}") && braces > 0) --braces;
    if (braces > 0) continue;
    if (token.is(";") && for_semicolons > 0) {
      --for_semicolons;
    } else if (token.is(";") || (token.is("}") && is_in_body)) {
      if (position_ >= fault && !peek().is("else")) return;
    }
  }
}

void Parser::finish_unit() {
  check_library_names();
  resolve_aliases();
  for (Entity& entity : unit_.entities) {
    if (entity.linkage == Linkage::none) continue;
    const bool is_function = entity.type->is_function();
    if (entity.is_defined && entity.type->is_array() && !entity.type->length) {
      entity.type = types_.array_of(entity.type->target, 1);
    } else if (entity.is_defined && !is_function && !entity.type->is_complete()) {
      diagnostics_.error(entity.location, "'{}' has incomplete type '{}'", entity.name,
                         entity.type->name());
    }
    const bool is_in_header = entity.location.outermost().file->included_at().file != nullptr;
    if (entity.linkage == Linkage::internal && !entity.is_used && !entity.is_inline &&
        !is_in_header) {
      diagnostics_.warning(is_function ? Warning::unused_function : Warning::unused_variable,
                           entity.location, "'{}' is never used", entity.name);
    }
  }
}

// Looks at the parameters and locals of the function at hand.
void Parser::warn_of_unused(size_t first_local) {
  for (const Entity* parameter : function_.entity->parameters) {
    if (parameter->is_used) continue;
    diagnostics_.warning(Warning::unused_parameter, parameter->location,
                         "parameter '{}' is never used", parameter->name);
  }
  for (size_t i = first_local; i < unit_.entities.size(); ++i) {
    const Entity& local = unit_.entities[i];
    if (local.is_automatic && local.is_defined && local.type->is_scalar() &&
        local.first_read.file && !local.initialiser && !local.may_be_set) {
      diagnostics_.warning(Warning::uninitialized, local.first_read,
                           "'{}' is read, but is never given a value", local.name);
    }
    if (local.is_used || !local.is_defined || local.linkage != Linkage::none ||
        local.name.empty()) {
      continue;
    }
    diagnostics_.warning(Warning::unused_variable, local.location, "'{}' is never used",
                         local.name);
  }
}

}  // namespace xcc::c
