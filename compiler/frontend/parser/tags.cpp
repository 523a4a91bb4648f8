// Structs, unions and enums.
#include "compiler/frontend/parser/parser.h"
#include "compiler/frontend/typing/record_layout.h"
#include "semantics/domain/bits.h"

namespace xcc::c {

// tag-specifier: ("struct" | "union" | "enum") (identifier | [identifier] "{" body)
const Type* Parser::tag_specifier() {
  const std::string_view keyword = next().text;
  Attributes ignored;
  attributes(ignored);
  const Token* name = peek().is("{") ? nullptr : &identifier();
  Tag& tag = declare_tag(keyword, name, peek().is("{") || peek().is(";"));
  if (!accept("{")) return tag.type;
  if (tag.has_body) {
    clash(name->location, fmt::format("redefinition of '{}'", tag.type->name()), tag.location);
  }
  tag.has_body = true;
  tag.location = name ? name->location : tag.location;
  if (keyword == "enum") {
    enum_body(tag);
  } else {
    record_body(tag);
  }
  tag.is_complete = true;
  return tag.type;
}

// A tag that is declared here hides one of an outer scope.
Tag& Parser::declare_tag(std::string_view keyword, const Token* name, bool is_here) {
  if (!name) return types_.add_tag(keyword, {}, here());
  auto& tags = scopes_.innermost().tags;
  Tag* tag = is_here && !tags.contains(name->text) ? nullptr : scopes_.find_tag(name->text);
  if (!tag) tag = tags[name->text] = &types_.add_tag(keyword, name->text, name->location);
  if (tag->keyword != keyword) {
    clash(name->location,
          fmt::format("'{}' is the tag of a {}, not of a {}", name->text, tag->keyword, keyword),
          tag->location);
  }
  return *tag;
}

// record-body: (member-declaration | static-assertion | ";")* "}"
void Parser::record_body(Tag& tag) {
  RecordLayout layout(tag, diagnostics_);
  while (!peek().is("}") && !at_end()) {
    const size_t start = position_;
    try {
      if (peek().is("_Static_assert")) {
        static_assertion();
      } else if (!accept(";")) {
        member_declaration(layout);
      }
    } catch (const Abandoned&) {
      recover(start);
    }
  }
  expect("}");
}

// member-declaration: specifiers [member ("," member)*] ";"
// member: declarator | [declarator] ":" bit-field-width
void Parser::member_declaration(RecordLayout& layout) {
  const Location where = here();
  const Specifiers common = specifiers(false);
  if (accept(";")) {
    const Tag* tag = common.type->tag;
    if (common.type->is_record() && tag->name.empty()) return layout.add({}, common.type, where);
    if (!tag || common.type->is_record()) {
      diagnostics_.warning(Warning::missing_declarations, where, "this declares no member");
    }
    return;
  }
  do {
    Declarator member =
        peek().is(":") ? Declarator{{}, here(), common.type} : declarator(common, Naming::required);
    if (accept(":")) {
      layout.add_bit_field(member.name, member.type, bit_field_width(member), member.location);
      attributes(member.attributes);
    } else {
      layout.add(member.name, member.type, member.location);
    }
  } while (accept(","));
  expect(";");
}

// bit-field-width: constant-expression
unsigned Parser::bit_field_width(const Declarator& field) {
  const Expr* width = integer_constant();
  if (!field.type->is_integer()) {
    diagnostics_.fail(field.location, "a bit-field must be an integer, not '{}'",
                      field.type->name());
  }
  const unsigned narrowest = field.name.empty() ? 0 : 1,
                 widest = field.type->is_bool() ? 1 : field.type->width();
  if (width->value < narrowest || width->value > widest) {
    diagnostics_.fail(width->location, "the width of this bit-field must be from {} to {}",
                      narrowest, widest);
  }
  return width->value;
}

// The first type from int up that holds the range, and that is signed if it must be.
static const Type* type_holding(int64_t lowest, int64_t highest, bool prefers_signed) {
  using enum TypeKind;
  for (const TypeKind kind : {int_, unsigned_, long_, unsigned_long}) {
    const Type* type = basic(kind);
    const auto top = static_cast<int64_t>(low_mask(type->width() - type->is_signed()));
    const bool holds_lowest =
        type->is_signed() ? lowest >= -top - 1 && (lowest < 0 || prefers_signed) : lowest >= 0;
    if (holds_lowest && highest <= top) return type;
  }
  return basic(long_long);
}

// enum-body: enumerator ("," enumerator)* [","] "}"
// enumerator: identifier ["=" constant-expression]
void Parser::enum_body(Tag& tag) {
  int64_t value = -1, lowest = 0, highest = 0;
  do {
    const Token& name = identifier();
    Attributes ignored;
    attributes(ignored);
    const Expr* given = accept("=") ? integer_constant() : nullptr;
    if (given ? !given->is_negative() && given->value > INT64_MAX : value == INT64_MAX) {
      diagnostics_.fail(name.location, "the value of '{}' is too large", name.text);
    }
    value = given ? given->signed_value() : value + 1;
    lowest = std::min(lowest, value);
    highest = std::max(highest, value);
    const Expr* constant = typer_.constant(type_holding(value, value, true), value, name.location);
    bind(name.text, {.location = name.location, .enumerator = constant});
  } while (accept(",") && !peek().is("}"));
  expect("}");
  const TypeKind kind = type_holding(lowest, highest, false)->kind;
  tag.type = types_.add({.kind = kind, .tag = &tag});
}

}  // namespace xcc::c
