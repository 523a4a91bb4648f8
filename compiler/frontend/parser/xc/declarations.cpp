// The dialect's declarations: its type names, `u8* p, q`, `:irq`, and use before definition.
#include "compiler/frontend/parser/parser.h"
#include "compiler/frontend/parser/words.h"
#include "semantics/support/text.h"

namespace xcc::c {

void Parser::declare_xc_names() {
  auto& names = scopes_.built_in().names;
  constexpr std::string_view kIntegers[] = {"u8", "i8", "u16", "i16", "u32", "i32", "u64", "i64"};
  for (size_t i = 0; i < std::size(kIntegers); ++i) {
    names[kIntegers[i]] = {.type = fixed(8U << i / 2, i % 2 != 0)};
  }
  names["bool"] = {.type = fixed(TypeKind::bool_)};
  names["string"] = {.type = types_.pointer_to(fixed(8, false))};
  names["pointer"] = {.type = types_.pointer_to(basic(TypeKind::void_))};
  names["nil"] = names.at("nullptr");
  for (const bool holds : {false, true}) {
    names[holds ? "true" : "false"] = {.enumerator =
                                           typer_.constant(fixed(TypeKind::bool_), holds, here())};
  }
}

// A header that C files share may define `u8` for them. That must not change its arithmetic here.
bool Parser::restates_xc_type(const Declarator& declarator) {
  const auto own = scopes_.built_in().names.find(declarator.name);
  if (own == scopes_.built_in().names.end() || !own->second.type || !own->second.type->is_fixed) {
    return false;
  }
  const Type &built_in = *own->second.type, &given = *declarator.type;
  if (!given.is_integer() || given.size() != built_in.size() ||
      given.is_signed() != built_in.is_signed()) {
    diagnostics_.error(declarator.location, "'{}' is built in, and cannot be defined as '{}'",
                       declarator.name, given.name());
  }
  return true;
}

// As in xc, the body of a struct or an enum needs no `;` if a declaration starts the next line.
bool Parser::lacks_semicolon() const {
  return previous().is("}") && previous().is_in_xc() && peek().starts_line &&
         (at_end() || (starts_type() && !is_among(peek(1).text, {";", ",", "=", "["})));
}

// The stars before a list's first name belong to the type, if that is one that only the dialect
// has. `u8 *p, *q` keeps its meaning from C, since xc does not allow it.
Declarator Parser::later_declarator(DeclaratorList& list) {
  Specifiers common = list.specifiers;
  const Token& star = tokens_[list.start];
  const bool is_shared_type =
      common.type_name || common.type->is_floating() || common.type->is_void();
  if (position_ == list.start || !star.is("*") || !star.is_in_xc() || !is_shared_type) {
    return declarator(common, Naming::required);
  }
  const Name* meaning = common.type_name ? scopes_.find(common.type_name->text) : nullptr;
  const bool binds = common.type_name && (!meaning || !meaning->location.file);
  const bool has_star = peek().is("*");
  list.repeats_star |= has_star;
  if (has_star ? binds && !star.follows_space : !binds || list.repeats_star) {
    diagnostics_
        .error(here(),
               "this declarator is ambiguous: the first '*' belongs to one name in C, and to the "
               "type in xc")
        .note("give each name a declaration of its own, with or without a '*'");
  } else if (!has_star) {
    const Overridden back(position_, list.start);
    while (accept("*")) {
      common.type = types_.qualified(types_.pointer_to(common.type), qualifiers(common.attributes));
    }
  }
  return declarator(common, Naming::required);
}

// annotations: [":" identifier ((":" | ",") identifier)*]
void Parser::annotations(Attributes& found) {
  using enum ir::Function::Kind;
  static const std::map<std::string, ir::Function::Kind> kKinds{
      {"irq", interrupt}, {"vbi", vbi}, {"naked", naked}};
  if (!peek().is_in_xc()) return;
  for (bool has_more = accept(":"); has_more; has_more = accept(":") || accept(",")) {
    const Token& name = identifier();
    const auto kind = kKinds.find(lower_case(std::string(name.text)));
    if (kind != kKinds.end()) {
      set_function_kind(found.function_kind, kind->second, name.location);
    } else {
      diagnostics_.error(name.location,
                         "':{}' is not supported; a function can be ':irq', ':vbi' or ':naked'",
                         name.text);
    }
  }
  if (peek().is("throws")) diagnostics_.fail(here(), "exceptions ('throws') are not supported");
  attributes(found);
}

// The bodies of a `.xc` file are read last, so that each can use all that the file declares.
bool Parser::postpone_body(Entity& function, Declarator& declarator) {
  const size_t start = position_;
  if (!peek().is_in_xc() || !accept("{") || !skip_group("}")) {
    position_ = start;
    return false;
  }
  postponed_.push_back({&function, std::move(declarator), start});
  return true;
}

void Parser::read_postponed_bodies() {
  for (auto& [function, declarator, start] : postponed_) {
    position_ = start;
    try {
      finish_definition(*function, std::move(declarator));
    } catch (const Abandoned&) {
      continue;  // The other bodies may have errors to report too.
    }
  }
}

void Parser::index_function_heads() {
  size_t start = 0, depth = 0;
  bool is_in_initialiser = false;
  for (size_t i = 0; i + 1 < tokens_.size(); ++i) {
    const Token& token = tokens_[i];
    if (token.is("{")) ++depth;
    if (token.is("}") && depth > 0) --depth;
    if (depth > 0) continue;
    is_in_initialiser = !token.is(";") && (is_in_initialiser || token.is("="));
    if (token.is(";") || token.is("}")) {
      start = i + 1;
    } else if (!is_in_initialiser && token.is(Token::Kind::identifier) && tokens_[i + 1].is("(")) {
      function_heads_.emplace(token.text, start);
    }
  }
}

// Lets an initialiser outside any function name a function that comes later.
bool Parser::declare_ahead(const Token& name) {
  const auto head = function_heads_.extract(name.text);
  if (!head || head.mapped() <= position_ || !scopes_.is_file_scope()) return false;
  const Overridden ahead(position_, head.mapped());
  const Specifiers common = specifiers(true);
  const Declarator found = declarator(common, Naming::required);
  if (found.name != name.text || !found.type->is_function() || common.storage == "typedef")
    return false;
  declare(common, found);
  return true;
}

}  // namespace xcc::c
