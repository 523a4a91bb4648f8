// What stands before the declarators of a declaration.
#include <algorithm>

#include "compiler/frontend/parser/parser.h"
#include "compiler/frontend/parser/words.h"
#include "compiler/frontend/parser/xc/refusals.h"

namespace xcc::c {

using Words = std::vector<std::string_view>;

static bool is_type_word(std::string_view word) {
  return is_among(word, {"int", "char", "unsigned", "long", "void", "short", "signed", "_Bool",
                         "float", "double"});
}

static bool is_storage_class(std::string_view word) {
  return is_among(word, {"static", "typedef", "extern", "auto", "register"});
}

static Qualifiers qualifier_named(std::string_view word) {
  return word == "const"      ? kConst
         : word == "volatile" ? kVolatile
         : word == "restrict" ? kRestrict
                              : 0;
}

// The type that these keywords make, in any order.
static const Type* type_of_words(Words words) {
  using enum TypeKind;
  static const std::map<Words, TypeKind> kTypes{
      {{"void"}, void_},
      {{"_Bool"}, bool_},
      {{"char"}, char_},
      {{"char", "signed"}, signed_char},
      {{"char", "unsigned"}, unsigned_char},
      {{"float"}, float_},
      {{"double"}, double_},
      {{"double", "long"}, long_double},
  };
  // These may also say `int`, and `signed` or `unsigned`.
  static const std::map<Words, std::pair<TypeKind, TypeKind>> kIntegers{
      {{"short"}, {short_, unsigned_short}},
      {{}, {int_, unsigned_}},
      {{"long"}, {long_, unsigned_long}},
      {{"long", "long"}, {long_long, unsigned_long_long}},
  };
  std::ranges::sort(words);
  if (const auto found = kTypes.find(words); found != kTypes.end()) return basic(found->second);
  const size_t ints = std::erase(words, "int"), unsigneds = std::erase(words, "unsigned");
  const size_t signs = unsigneds + std::erase(words, "signed");
  const auto found = kIntegers.find(words);
  if (found == kIntegers.end() || ints > 1 || signs > 1) return nullptr;
  return basic(unsigneds == 0 ? found->second.first : found->second.second);
}

const Type* Parser::typedef_named(const Token& token) const {
  const Name* name = token.is(Token::Kind::identifier) ? scopes_.find(token.text) : nullptr;
  if (name || !unit_.is_xc || !token.is(Token::Kind::identifier))
    return name ? name->type : nullptr;
  const Tag* tag = scopes_.find_tag(token.text);
  return tag ? tag->type : nullptr;
}

bool Parser::starts_type(size_t ahead) const {
  const Token& token = peek(ahead);
  if (!token.is(Token::Kind::keyword)) return typedef_named(token) != nullptr;
  return is_type_word(token.text) || qualifier_named(token.text) != 0 ||
         is_unsupported(token.text) || is_placement(token.text) || is_storage_class(token.text) ||
         is_among(token.text, {"struct", "union", "enum", "typeof", "inline", "_Noreturn",
                               "_Alignas", "__attribute__", "__auto_type", "__typeof_unqual__"});
}

bool Parser::starts_declaration() const {
  size_t ahead = 0;
  while (peek(ahead).is("__extension__")) ++ahead;
  const bool is_unknown_type = peek().is(Token::Kind::identifier) &&
                               peek(1).is(Token::Kind::identifier) && !scopes_.find(peek().text);
  return starts_type(ahead) || peek().is("_Static_assert") || is_unknown_type;
}

// specifiers: (modifier | type-keyword | named-type)+
Specifiers Parser::specifiers(bool allows_storage) {
  const Nested level = nest();
  const size_t start = position_;
  const Location where = here();
  Specifiers result;
  Qualifiers qualifiers = 0;
  Words words;
  for (;;) {
    if (modifier(result, qualifiers, allows_storage)) continue;
    if (is_type_word(peek().text) && !result.type) {
      words.push_back(next().text);
      continue;
    }
    if (result.type || !words.empty()) break;
    if (typedef_named(peek())) result.type_name = &peek();
    result.is_inferred = allows_storage && accept("__auto_type");
    result.type = result.is_inferred ? basic(TypeKind::int_) : named_type();
    if (!result.type) break;
    if (allows_storage && lacks_semicolon()) return result;
  }
  if (peek().is(Token::Kind::keyword) && starts_type()) {
    diagnostics_.fail(here(), "two types in one declaration; is a ';' missing before '{}'?",
                      peek().text);
  }
  if (!result.type && words.empty() && !(peek().is(";") && position_ > start)) {
    const bool is_named = peek().is(Token::Kind::identifier);
    if (is_named && (peek(1).is_word() || peek(1).is("*"))) {
      unknown_name(peek(), fmt::format("unknown type name '{}'", peek().text));
    }
    if (result.storage == "auto" && peek().is_in_xc()) refuse_auto(where, diagnostics_);
    if (position_ == start && !(scopes_.is_file_scope() && (is_named || peek().is("*")))) {
      expected("a type");
    }
    diagnostics_.warning(Warning::implicit_int, here(), "no type is given, so it is 'int'");
  }
  if (!result.type) result.type = type_of_words(words);
  if (!result.type) diagnostics_.fail(where, "these type keywords do not go together");
  if ((qualifiers & kRestrict) != 0 && !result.type->innermost_element().is_pointer()) {
    diagnostics_.error(where, "only a pointer can be 'restrict'");
  }
  result.type = types_.qualified(result.type, qualifiers);
  return result;
}

// modifier: storage-class | qualifier | "inline" | "_Noreturn" | alignment-specifier | attributes
bool Parser::modifier(Specifiers& specifiers, Qualifiers& qualifiers, bool allows_storage) {
  const std::string_view word = peek().text;
  if (!peek().is(Token::Kind::keyword)) return false;
  if (word == "register" && allows_storage && peek().is_in_xc()) {
    specifiers.attributes.placement.prefers_zero_page = true;
    next();
  } else if (is_storage_class(word) || word == "inline" || word == "_Noreturn") {
    if (!allows_storage) diagnostics_.fail(here(), "'{}' is not allowed here", word);
    if (is_storage_class(word) && !std::exchange(specifiers.storage, word).empty()) {
      diagnostics_.fail(here(), "more than one storage class");
    }
    specifiers.is_inline |= word == "inline";
    specifiers.attributes.never_returns |= word == "_Noreturn";
    next();
  } else if (qualifier_named(word) != 0) {
    qualifiers |= qualifier_named(next().text);
  } else if (word == "__attribute__" || is_unsupported(word) || is_placement(word)) {
    attributes(specifiers.attributes);
  } else if (accept("_Alignas")) {
    alignment_specifier(specifiers.attributes);
  } else {
    return accept("__extension__");
  }
  return true;
}

// named-type: tag-specifier | ("typeof" | "typeof_unqual") typeof-specifier | typedef-name
const Type* Parser::named_type() {
  if (is_among(peek().text, {"struct", "union", "enum"})) return tag_specifier();
  if (accept("typeof")) return typeof_specifier();
  if (accept("__typeof_unqual__")) return types_.unqualified(typeof_specifier());
  const Type* type = typedef_named(peek());
  if (type) next();
  return type;
}

// typeof-specifier: "(" (type-name | expression) ")"
const Type* Parser::typeof_specifier() {
  const Raised skipped(diagnostics_.unevaluated);
  expect("(");
  const Expr* operand = starts_type() ? nullptr : expression();
  const Type* type = operand ? operand->type : type_name(&sizes_);
  if (operand && type->is_variably_modified()) sizes_.push_back(typer_.value(operand));
  expect(")");
  return type;
}

// qualifiers: ("const" | "volatile" | "restrict" | attributes)*
Qualifiers Parser::qualifiers(Attributes& found) {
  for (Qualifiers all = 0;; all |= qualifier_named(next().text)) {
    attributes(found);
    if (qualifier_named(peek().text) == 0) return all;
  }
}

}  // namespace xcc::c
