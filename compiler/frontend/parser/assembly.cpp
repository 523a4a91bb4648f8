// `__asm { ... }`. Macros have been expanded in it, so its text is put together from its tokens.
#include "compiler/frontend/lexer/strings.h"
#include "compiler/frontend/parser/parser.h"
#include "semantics/mir/assembler.h"

namespace xcc::c {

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

// assembly-statement: ["volatile"] ("{" token* "}" | "(" string-assembly)
const Stmt* Parser::assembly_statement(Location where) {
  accept("volatile");
  if (accept("(")) return string_assembly(where);
  expect("{");
  AsmText source{.places = {{{0, 0}, where}}};
  while (!peek().is("}") && !at_end()) source.append(next());
  expect("}");
  return assembly_block(source, where);
}

// string-assembly: string [":" operands [":" operands [":" [string ("," string)*]]]] ")" ";"
// operands: [string "(" expression ")" ("," string "(" expression ")")*]
// Only an empty text, which is a barrier, can have operands.
const Stmt* Parser::string_assembly(Location where) {
  const std::string text = read_string(string_pieces(), diagnostics_).bytes();
  Stmt* group = add({.location = where});
  Exprs outputs;
  for (int section = 0; section < 3 && accept(":"); ++section) {
    for (bool has_more = peek().is(Token::Kind::string); has_more; has_more = accept(",")) {
      const std::string constraint = read_string(string_pieces(), diagnostics_).bytes();
      if (section == 2) continue;
      if (!text.empty()) {
        diagnostics_.fail(where,
                          "operands of assembly are not supported; name the variables in it");
      }
      expect("(");
      const Expr* operand = expression();
      expect(")");
      // A digit ties an input to that output.
      const size_t tied = constraint.size() == 1 ? constraint[0] - '0' : outputs.size();
      if (section == 0) {
        outputs.push_back(operand);
        if (operand->entity) operand->entity->may_be_set = true;
      } else if (tied < outputs.size()) {
        operand =
            typer_.assign(outputs[tied], typer_.cast(operand, outputs[tied]->type, where), where);
      }
      if (has_effects(operand)) group->children.push_back(evaluate(typer_.value(operand)));
    }
  }
  expect(")");
  expect(";");
  group->children.push_back(assembly_block({text, {{{0, 0}, where}}}, where));
  return group;
}

const Stmt* Parser::assembly_block(const AsmText& source, Location where) {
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
