// `__asm { ... }`. Macros have been expanded in it, so its text is put together from its tokens.
#include "compiler/frontend/lexer/strings.h"
#include "compiler/frontend/parser/parser.h"
#include "compiler/frontend/parser/words.h"
#include "semantics/mir/assembler.h"
#include "semantics/support/text.h"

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
    // C reads the `<%` of `#<%1010` as a brace.
    text += token.is("{") && token.location.length == 2 ? "<%" : token.text;
  }

  Location place(unsigned at_line, unsigned at_column) const {
    return std::prev(places.upper_bound({at_line, at_column}))->second;
  }
};

// The registers that a block says it changes.
struct Clobbers {
  Location location;
  mir::Registers registers;
};

namespace {

struct NamedRegister {
  std::string_view name;
  mir::Register id;
};
constexpr NamedRegister kScanned[] = {
    {"A", mir::Register::a}, {"X", mir::Register::x}, {"Y", mir::Register::y}};

// Code that the block calls may change any register, so there a longer list is no disagreement.
void compare_with_scan(const Clobbers& listed, const mir::AsmScan& scan, Diagnostics& diagnostics) {
  for (const auto& [name, id] : kScanned) {
    if (scan.written.contains(id) && !listed.registers.contains(id)) {
      diagnostics.warning(Warning::asm_clobbers, listed.location,
                          "the block changes {}, which 'clobbers' leaves out", name);
    } else if (!scan.written.contains(id) && listed.registers.contains(id) && !scan.calls_out) {
      diagnostics.warning(Warning::asm_clobbers, listed.location,
                          "'clobbers' lists {}, which the block does not change", name);
    }
  }
}

}  // namespace

// assembly-statement: ["volatile"] ("{" token* "}" [clobbers] | "(" string-assembly)
const Stmt* Parser::assembly_statement(Location where) {
  accept("volatile");
  if (accept("(")) return string_assembly(where);
  expect("{");
  AsmText source{.places = {{{0, 0}, where}}};
  while (!peek().is("}") && !at_end()) source.append(next());
  expect("}");
  const Stmt* result = assembly_block(source, where, clobbers());
  if (peek(1).is("else")) accept(";");
  return result;
}

// clobbers: [":"] "clobbers" ("(" [registers] ")" | registers)
// registers: identifier ("," identifier)*
std::optional<Clobbers> Parser::clobbers() {
  if (!accept(":") && (!peek().is("clobbers") || scopes_.find("clobbers"))) return std::nullopt;
  Clobbers listed{here()};
  expect("clobbers");
  const bool has_brackets = accept("(");
  for (bool has_more = !has_brackets || !peek().is(")"); has_more; has_more = accept(",")) {
    const Token& token = identifier();
    const std::string name = lower_case(std::string(token.text));
    const auto* found = std::ranges::find_if(kScanned, [&](const NamedRegister& known) {
      return lower_case(std::string(known.name)) == name;
    });
    if (found != std::end(kScanned)) {
      listed.registers.add(found->id);
    } else if (!is_among(name, {"c", "n", "v", "z", "p", "flags", "memory"})) {
      diagnostics_.error(token.location, "'{}' is not a register; 'clobbers' takes A, X and Y",
                         token.text);
    }
  }
  if (has_brackets) expect(")");
  return listed;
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
  group->children.push_back(assembly_block({text, {{{0, 0}, where}}}, where, std::nullopt));
  return group;
}

const Stmt* Parser::assembly_block(const AsmText& source, Location where,
                                   const std::optional<Clobbers>& listed) {
  Stmt* result = add({.kind = Stmt::Kind::assembly, .location = where, .assembly = {source.text}});
  const auto number_of = [&](const std::string& name) -> std::optional<uint16_t> {
    const Name* meaning = scopes_.find(name);
    if (!meaning || !meaning->enumerator) return std::nullopt;
    return meaning->enumerator->value;
  };
  try {
    const mir::AsmScan scan = mir::scan_assembly(source.text, number_of);
    for (const mir::OutsideName& used : scan.names) {
      result->addresses.push_back(assembly_operand(used, source.place(used.line, used.column)));
      result->assembly.names.push_back(used.name);
    }
    if (listed) compare_with_scan(*listed, scan, diagnostics_);
  } catch (const mir::AsmError& error) {
    diagnostics_.error(source.place(error.line, error.column), "{}", error.what());
  }
  return result;
}

// A variable or a function stands for its address, and an enumerator for its value.
const Expr* Parser::assembly_operand(const mir::OutsideName& used, Location where) {
  const std::string& name = used.name;
  const Name* meaning = scopes_.find(name);
  if (!meaning || meaning->type) {
    diagnostics_.fail(where, "'{}' is not a variable, a function or a label of this block", name);
  }
  if (meaning->enumerator) {
    return typer_.convert(meaning->enumerator, types_.pointer_to(basic(TypeKind::void_)));
  }
  if (used.is_bare_immediate && meaning->entity->type->is_scalar()) {
    diagnostics_
        .error(where,
               "'#<{0}' and '#>{0}' are ambiguous: a byte of the value in xc, and of the address "
               "in an assembler",
               name)
        .note(fmt::format(
            "write '{0}' or '{0}+1' for the value, and '#<&{0}' or '#>&{0}' for the address",
            name));
  }
  const Overridden is_register(meaning->entity->is_register, false);
  return typer_.address_of(typer_.reference(*meaning->entity, where), where);
}

}  // namespace xcc::c
