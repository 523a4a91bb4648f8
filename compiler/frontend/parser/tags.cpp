// Structs, unions and enums.
#include "compiler/frontend/parser/parser.h"
#include "compiler/frontend/typing/record_layout.h"

namespace xcc::c {

// tag-specifier: ("struct" | "union" | "enum") [identifier] [underlying-type] ["{" body]
//              | "enum" [identifier] "=" "{" body
const Type* Parser::tag_specifier() {
  const std::string_view keyword = next().text;
  Attributes found;
  attributes(found);
  const Token* name = peek().is("{") || peek().is(":") || peek().is("=") ? nullptr : &identifier();
  const bool is_xc_form = keyword == "enum" && peek().is_in_xc() && peek(1).is("{") && accept("=");
  const Type* underlying = keyword == "enum" ? underlying_type() : nullptr;
  if (!name && !peek().is("{")) expected("'{'");
  Tag& tag = declare_tag(keyword, name, peek().is("{") || peek().is(";"));
  if (underlying && tag.is_complete && underlying->kind != tag.type->kind) {
    clash(name->location, fmt::format("conflicting types for '{}'", tag.type->name()),
          tag.location);
  }
  if (underlying) {
    types_.settle_enum(tag, underlying->kind, underlying->is_fixed);
    tag.is_complete = true;
  }
  if (!accept("{")) return tag.type;
  if (tag.has_body) {
    clash(name->location, fmt::format("redefinition of '{}'", tag.type->name()), tag.location);
  }
  tag.has_body = true;
  tag.location = name ? name->location : tag.location;
  if (keyword == "enum") {
    enum_body(tag, tag.is_complete ? tag.type : nullptr, is_xc_form, found);
  } else {
    record_body(tag, found);
  }
  tag.is_complete = true;
  return tag.type;
}

// underlying-type: ":" specifiers
const Type* Parser::underlying_type() {
  if (!peek().is(":") || !starts_type(1)) return nullptr;
  const Location where = next().location;
  const Type* type = specifiers(false).type;
  if (!type->is_integer() || type->tag) {
    diagnostics_.fail(where, "an enum must be based on an integer type, not '{}'", type->name());
  }
  return type;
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
void Parser::record_body(Tag& tag, Attributes& found) {
  RecordLayout layout(tag, diagnostics_);
  while (!peek().is("}") && !at_end()) {
    const size_t start = position_;
    try {
      if (peek().is("_Static_assert")) {
        static_assertion();
      } else if (accept(";")) {
        diagnostics_.warning(Warning::extra_semi, previous().location, "this ';' ends no member");
      } else {
        member_declaration(layout);
      }
    } catch (const Abandoned&) {
      recover(start);
    }
  }
  expect("}");
  if (tag.members.empty()) {
    diagnostics_.warning(Warning::empty_struct, previous().location,
                         "a struct or union without members is an extension");
  }
  closing_attributes(found);
  layout.finish(found.alignment, tag.location);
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
  DeclaratorList members{common, position_};
  do {
    Declarator member =
        peek().is(":") ? Declarator{{}, here(), common.type} : later_declarator(members);
    refuse_placement(member, "a member");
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

// The first type of at least that size that holds the range, and has that sign.
static const Type* type_holding(int64_t lowest, int64_t highest, bool is_signed, uint32_t size) {
  unsigned width = 8 * size;
  while (width < 64 && !values_of(*fixed(width, is_signed)).holds({lowest, highest})) width *= 2;
  return basic(fixed(width, is_signed)->kind);
}

static bool fits_int(int64_t value) { return values_of(*basic(TypeKind::int_)).holds(value); }

// Within its list, an enumerator that is too large for an `int` has the type of what it comes from:
// its expression, or else the enumerator before it.
static const Type* type_in_list(int64_t value, const Type& source) {
  if (fits_int(value)) return basic(TypeKind::int_);
  return type_holding(value, value, source.is_signed(), source.size());
}

// enum-body: enumerator ("," enumerator)* [","] "}" attributes
// enumerator: identifier attributes ["=" constant-expression]
void Parser::enum_body(Tag& tag, const Type* underlying, bool is_xc_form, Attributes& found) {
  int64_t value = -1, lowest = 0, highest = 0;
  const Type* type = basic(TypeKind::int_);
  do {
    const Token& name = identifier();
    Attributes ignored;
    attributes(ignored);
    const Expr* given = accept("=") ? integer_constant() : nullptr;
    if (given ? !given->is_negative() && given->value > INT64_MAX : value == INT64_MAX) {
      diagnostics_.fail(name.location, "the value of '{}' is too large", name.text);
    }
    value = given ? given->signed_value() : value + 1;
    if (underlying && !values_of(*underlying).holds(value)) {
      diagnostics_.error(name.location, "the value of '{}' does not fit '{}'", name.text,
                         basic(underlying->kind)->name());
    }
    lowest = std::min(lowest, value);
    highest = std::max(highest, value);
    type = underlying ? underlying : type_in_list(value, given ? *given->type : *type);
    tag.enumerators.emplace_back(name.text, value);
    bind(name.text, {.location = name.location,
                     .enumerator = is_xc_form ? typer_.literal(value, name.location)
                                              : typer_.constant(type, value, name.location)});
  } while (accept(",") && !peek().is("}"));
  expect("}");
  if (underlying) return;
  closing_attributes(found);
  const uint32_t size = std::max(found.integer_size, found.is_packed ? 1U : 0U);
  type = type_holding(lowest, highest, lowest < 0, size != 0 ? size : is_xc_form ? 1 : 2);
  types_.settle_enum(tag, type->kind, is_xc_form);
  for (const auto& [name, number] : tag.enumerators) {
    if (is_xc_form || fits_int(number)) continue;
    Name& meaning = scopes_.innermost().names.at(name);
    meaning.enumerator = typer_.constant(tag.type, number, meaning.location);
  }
}

}  // namespace xcc::c
