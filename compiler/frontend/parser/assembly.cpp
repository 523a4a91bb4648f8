// `__asm { ... }`. Macros have been expanded in it, so its text is put together from its tokens.
#include "compiler/frontend/parser/parser.h"
#include "semantics/mir/assembler.h"

namespace xcc::c {
namespace {

struct AsmText {
  std::string text;
  std::map<std::pair<unsigned, unsigned>, Location> places;  // by line and column of the text
  unsigned line = 1;
  size_t line_start = 0;

  void append(const Token& token) {
    if (token.starts_line && !text.empty()) {
      text += '\n';
      ++line;
      line_start = text.size();
    } else if (token.follows_space && !text.empty()) {
      text += ' ';
    }
    places[{line, text.size() - line_start + 1}] = token.location;
    text += token.text;
  }

  Location place(unsigned at_line, unsigned at_column) const {
    return std::prev(places.upper_bound({at_line, at_column}))->second;
  }
};

}  // namespace

// assembly-statement: ["volatile"] "{" token* "}"
const Stmt* Parser::assembly_statement(Location where) {
  accept("volatile");
  if (peek().is("(")) {
    diagnostics_.fail(here(), "assembly in a string is not supported; write '__asm {{ ... }}'");
  }
  expect("{");
  AsmText source{.places = {{{0, 0}, where}}};
  while (!peek().is("}") && !at_end()) source.append(next());
  expect("}");
  Stmt* result = add({.kind = Stmt::Kind::assembly, .location = where, .assembly = {source.text}});
  const auto number_of = [&](const std::string& name) -> std::optional<uint16_t> {
    const Name* meaning = scopes_.find(name);
    if (!meaning || !meaning->enumerator) return std::nullopt;
    return meaning->enumerator->value;
  };
  try {
    for (const mir::OutsideName& used : mir::outside_names(source.text, number_of)) {
      result->addresses.push_back(
          assembly_operand(used.name, source.place(used.line, used.column)));
      result->assembly.names.push_back(used.name);
    }
  } catch (const mir::AsmError& error) {
    diagnostics_.error(source.place(error.line, error.column), "{}", error.what());
  }
  return result;
}

// A variable or a function stands for its address, and an enumerator for its value.
const Expr* Parser::assembly_operand(const std::string& name, Location where) {
  const Name* meaning = scopes_.find(name);
  if (!meaning || meaning->type) {
    diagnostics_.fail(where, "'{}' is not a variable, a function or a label of this block", name);
  }
  if (meaning->enumerator) {
    return typer_.convert(meaning->enumerator, types_.pointer_to(basic(TypeKind::void_)));
  }
  return typer_.address_of(typer_.reference(*meaning->entity, where), where);
}

}  // namespace xcc::c
