// `__at`, `__section` and `__zeropage`, and the kinds of function.
#include "compiler/frontend/lexer/strings.h"
#include "compiler/frontend/parser/parser.h"

namespace xcc::c {

using FunctionKind = ir::Function::Kind;

constexpr uint32_t kPageSize = 0x100, kMemorySize = 0x10000;

// placement: "__zeropage" | "__at" "(" constant-expression ")" | "__section" "(" string ")"
void Parser::placement(const Token& keyword, Placement& found) {
  if (keyword.is("__zeropage")) {
    found.in_zero_page = true;
    return;
  }
  expect("(");
  const Location where = here();
  if (found.is_pinned())
    diagnostics_.fail(keyword.location, "a declaration can have only one place");
  if (keyword.is("__at")) {
    const Exact address = number_of(*integer_constant());
    if (address < 0 || address >= kMemorySize) {
      diagnostics_.fail(where, "an address must be from 0 to 0xFFFF");
    }
    found.address = static_cast<uint16_t>(address);
  } else {
    found.section = read_string(string_pieces(), diagnostics_).bytes();
    if (found.section.empty()) diagnostics_.fail(where, "a section needs a name");
  }
  expect(")");
}

void Parser::refuse_placement(const Declarator& declarator, std::string_view what) {
  const Placement& asked = declarator.attributes.placement;
  if (!asked.is_pinned() && !asked.in_zero_page) return;
  diagnostics_.error(declarator.location, "{} cannot have '{}'", what,
                     asked.address       ? "__at"
                     : asked.is_pinned() ? "__section"
                                         : "__zeropage");
}

// What any declaration says of the place holds for them all.
void Parser::take_placement(Entity& entity, const Declarator& declarator) {
  const Placement& asked = declarator.attributes.placement;
  Placement& own = entity.placement;
  const Location where = declarator.location;
  if (entity.is_automatic && (asked.is_pinned() || entity.type->variable_size)) {
    return refuse_placement(declarator, "a local that is not static");
  }
  if (asked.is_pinned()) {
    if (own.is_pinned() && (own.address != asked.address || own.section != asked.section)) {
      clash(where, fmt::format("conflicting places for '{}'", entity.name), entity.location);
    }
    own.address = asked.address;
    own.section = asked.section;
    entity.is_used = true;
  }
  own.in_zero_page |= asked.in_zero_page;
  own.prefers_zero_page |= asked.prefers_zero_page;
  if (entity.type->is_function() && (asked.in_zero_page || asked.prefers_zero_page)) {
    diagnostics_.error(where, "only a variable can ask for page zero");
  } else if (own.in_zero_page && (!own.section.empty() || own.address >= kPageSize)) {
    diagnostics_.error(where, "'{}' cannot be both in page zero and in another place", entity.name);
  }
}

void Parser::set_function_kind(FunctionKind& kind, FunctionKind asked, Location where) {
  if (kind != FunctionKind::ordinary && kind != asked) {
    diagnostics_.error(
        where,
        "a function can be only one of an interrupt handler, a vertical-blank handler and naked");
  }
  kind = asked;
}

void Parser::take_function_kind(Entity& entity, const Declarator& declarator) {
  const FunctionKind asked = declarator.attributes.function_kind;
  const Type& type = *entity.type;
  if (asked == FunctionKind::ordinary) return;
  const std::string_view what = asked == FunctionKind::naked ? "naked" : "a handler";
  if (!type.is_function()) {
    diagnostics_.fail(declarator.location, "only a function can be {}", what);
  }
  const bool has_parameters = declarator.parameters && !declarator.parameters->entities.empty();
  if (asked != FunctionKind::naked && (has_parameters || !type.target->is_void())) {
    diagnostics_.error(declarator.location, "a handler must take no parameters and return 'void'");
  }
  set_function_kind(entity.function_kind, asked, declarator.location);
}

}  // namespace xcc::c
