// GNU and C23 attributes, and alignment.
#include "compiler/frontend/parser/parser.h"
#include "compiler/frontend/parser/words.h"

namespace xcc::c {

constexpr uint64_t kMaxAlignment = 0x8000;

// alignment-specifier: "(" (type-name | constant-expression) ")"
void Parser::alignment_specifier(Attributes& found) {
  expect("(");
  const Location where = here();
  const uint64_t alignment = starts_type() ? type_name()->alignment() : integer_constant()->value;
  if (alignment > kMaxAlignment || (alignment & (alignment - 1)) != 0) {
    diagnostics_.fail(where, "an alignment must be a power of two, up to {}", kMaxAlignment);
  }
  found.alignment = std::max<uint32_t>(found.alignment, alignment);
  expect(")");
}

// After the body of a struct, a union or an enum, GNU attributes belong to that type.
void Parser::closing_attributes(Attributes& found) {
  while (!peek(1).is("[") && accept("__attribute__")) attribute_group(found);
}

// attribute-group: "__attribute__" "(" "(" attribute-list ")" ")" | "[" "[" attribute-list "]" "]"
// attribute-list: [attribute] ("," [attribute])*
void Parser::attribute_group(Attributes& found) {
  const bool is_square = accept("[");
  for (int i = 0; i < 2 && !is_square; ++i) expect("(");
  do {
    if (peek().is_word()) attribute(found);
  } while (accept(","));
  for (int i = 0; i < 2; ++i) expect(is_square ? "]" : ")");
}

// attributes: (attribute-group | placement)*
void Parser::attributes(Attributes& found) {
  while (peek().is("__attribute__") || is_placement(peek().text)) {
    accept("__attribute__") ? attribute_group(found) : placement(next(), found.placement);
  }
  if (is_unsupported(peek().text)) diagnostics_.fail(here(), "'{}' is not supported", peek().text);
}

static std::string_view without_underscores(std::string_view name) {
  const bool has_them = name.size() > 4 && name.starts_with("__") && name.ends_with("__");
  return has_them ? name.substr(2, name.size() - 4) : name;
}

static bool is_hint(std::string_view name) {
  // clang-format off
  return is_among(name, {
      "access", "aligned", "alloc_align", "alloc_size", "artificial", "assume_aligned", "cold",
      "const", "deprecated", "externally_visible", "fallthrough", "flatten", "format", "format_arg",
      "hot", "leaf", "malloc", "may_alias", "no_instrument_function", "no_sanitize", "noclone",
      "nodiscard", "nonnull", "nonstring", "nothrow", "optimize", "pure", "reproducible",
      "returns_nonnull", "returns_twice", "sentinel", "unsequenced", "visibility",
      "warn_unused_result"});
  // clang-format on
}

// attribute: [word ":" ":"] word ["(" balanced-token* ")"]
void Parser::attribute(Attributes& found) {
  if (peek(1).is(":") && peek(2).is(":") && peek(3).is_word()) position_ += 3;
  const Token& token = next();
  const std::string_view name = without_underscores(token.text);
  if (name == "aligned" && peek().is("(")) return alignment_specifier(found);
  if (name == "section") return placement(token, found.placement);
  if (attribute_with_operand(name, found)) return;
  if (is_among(name, {"noinline", "noipa"})) {
    found.never_inline = true;
  } else if (is_among(name, {"noreturn", "_Noreturn"})) {
    found.never_returns = true;
  } else if (is_among(name, {"maybe_unused", "unused", "used"})) {
    found.may_be_unused = true;
  } else if (name == "always_inline") {
    found.always_inline = true;
  } else if (is_among(name, {"interrupt", "vbi", "naked"})) {
    using enum ir::Function::Kind;
    const auto handler = name == "vbi" ? vbi : interrupt;
    set_function_kind(found.function_kind, name == "naked" ? naked : handler, token.location);
  } else if (name == "packed") {
    found.is_packed = true;
  } else if (name == "weak") {
    found.requests.is_weak = true;
  } else if (is_among(name, {"constructor", "destructor"})) {
    (name == "constructor" ? found.requests.constructor : found.requests.destructor) = priority();
  } else if (is_among(name, {"ifunc", "scalar_storage_order", "transparent_union", "vector_size",
                             "weakref"})) {
    diagnostics_.error(token.location, "attribute '{}' is not supported", name);
  } else if (!is_hint(name)) {
    diagnostics_.warning(Warning::attributes, token.location, "ignoring attribute '{}'", name);
  }
  if (accept("(")) skip_group(")");
}

// attribute-with-operand: "alias" "(" string ")" | ("cleanup" | "mode") "(" identifier ")"
bool Parser::attribute_with_operand(std::string_view name, Attributes& found) {
  static const std::map<std::string_view, uint32_t> kModeSizes{
      {"QI", 1}, {"byte", 1}, {"word", 1}, {"HI", 2}, {"pointer", 2}, {"SI", 4}, {"DI", 8}};
  if (!is_among(name, {"alias", "cleanup", "mode"})) return false;
  expect("(");
  if (name == "alias") {
    found.alias = string_pieces().data();
  } else if (name == "cleanup") {
    found.cleanup = primary();
  } else {
    const Token& mode = identifier();
    const auto size = kModeSizes.find(without_underscores(mode.text));
    if (size == kModeSizes.end()) {
      diagnostics_.fail(mode.location, "mode '{}' is not supported", mode.text);
    }
    found.integer_size = size->second;
  }
  expect(")");
  return true;
}

// priority: ["(" constant-expression ")"]
uint16_t Parser::priority() {
  if (!accept("(")) return UINT16_MAX;
  const Expr* value = integer_constant();
  if (value->is_negative() || value->value == 0 || value->value > UINT16_MAX) {
    diagnostics_.fail(value->location, "a priority must be from 1 to {}", UINT16_MAX);
  }
  expect(")");
  return value->value;
}

void Parser::take_requests(Entity& entity, const Declarator& declarator) {
  const LinkRequests& asked = declarator.attributes.requests;
  if (asked.is_weak && entity.linkage != Linkage::external) {
    diagnostics_.error(declarator.location, "'{}' is not external, so it cannot be weak",
                       entity.name);
  }
  const bool is_run = asked.constructor != 0 || asked.destructor != 0;
  if (is_run && !(entity.type->is_function() && entity.type->parameters.empty())) {
    diagnostics_.error(declarator.location,
                       "a constructor or destructor must be a function without parameters");
  }
  entity.is_used |= is_run;
  entity.requests.is_weak |= asked.is_weak;
  if (asked.constructor != 0) entity.requests.constructor = asked.constructor;
  if (asked.destructor != 0) entity.requests.destructor = asked.destructor;
}

const Type* Parser::with_mode(const Type* type, const Declarator& declarator) {
  using enum TypeKind;
  if (declarator.attributes.integer_size == 0) return type;
  for (const TypeKind kind : {signed_char, unsigned_char, int_, unsigned_, long_, unsigned_long,
                              long_long, unsigned_long_long}) {
    if (type->is_integer() && basic(kind)->size() == declarator.attributes.integer_size &&
        basic(kind)->is_signed() == type->is_signed()) {
      return types_.qualified(basic(kind), type->qualifiers);
    }
  }
  diagnostics_.fail(declarator.location, "only an integer can have a mode, not '{}'", type->name());
}

void Parser::resolve_aliases() {
  for (const auto& [entity, name] : aliases_) {
    if (entity->body || entity->initialiser) {
      diagnostics_.error(name->location, "'{}' cannot be both an alias and a definition",
                         entity->name);
    }
    if (entity->requests.is_weak)
      diagnostics_.error(name->location, "a weak alias is not supported");
    entity->is_defined = false;
  }
  for (const auto& [entity, name] : aliases_) {
    const auto target = linked_.find(name->text.substr(1, name->text.size() - 2));
    if (target == linked_.end() || !target->second->is_defined ||
        target->second->type->is_function() != entity->type->is_function()) {
      diagnostics_.error(name->location, "this file has no such definition for '{}' to stand for",
                         entity->name);
      continue;
    }
    entity->alias = target->second;
    target->second->is_used = true;
  }
}

}  // namespace xcc::c
