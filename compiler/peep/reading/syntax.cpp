#include "compiler/peep/reading/syntax.h"

#include <algorithm>
#include <ranges>

#include "semantics/support/text.h"

namespace xcc::peep {
namespace {

using ca65::Token;
using ca65::Tokens;
using Kind = Statement::Kind;

constexpr std::string_view kData =
    ".byte .byt .word .addr .dbyt .dword .faraddr .lobytes .hibytes .bankbytes .asciiz .res .tag "
    ".align .incbin";
constexpr std::string_view kDeclarations =
    ".segment .code .rodata .data .bss .zeropage .pushseg .popseg .proc .endproc .scope .endscope "
    ".import .importzp .forceimport .export .exportzp .global .globalzp .autoimport .macpack .fopt "
    ".fileopt .setcpu .p02 .smart .case .debuginfo .list .listbytes .pagelen .pagelength .feature";
constexpr std::string_view kDefinitions = ".macro .mac .struct .union .enum .define";
constexpr std::string_view kOpeners = ".macro .mac .struct .union .enum .repeat";
constexpr std::string_view kClosers =
    ".endmacro .endmac .endstruct .endunion .endenum .endrepeat .endrep .endif";

// The lines between two such comments stay as they are.
constexpr std::string_view kOff = "xcc-peep: off", kOn = "xcc-peep: on";

bool read_instruction(Statement& statement, bool has_long_branches) {
  std::string mnemonic = lower_case(statement.body()[0].text);
  statement.is_long_branch =
      has_long_branches && is_among(statement.body()[0].text, "jeq jne jmi jpl jcs jcc jvs jvc");
  if (statement.is_long_branch) mnemonic[0] = 'b';
  const auto op = cpu::op_named(mnemonic);
  // BRK skips the byte after it.
  if (!op || *op > Op::tya || *op == Op::brk) return false;
  const ca65::Operand operand = statement.operand();
  const Mode mode =
      mir::is_branch(*op) && operand.mode == Mode::absolute ? Mode::relative : operand.mode;
  if (!mir::has_mode(*op, mode) || (mode != Mode::implied && operand.expression.empty()))
    return false;
  statement.op = *op;
  statement.mode = mode;
  return true;
}

Kind kind_of(Statement& statement, bool has_long_branches) {
  const Tokens body = statement.body();
  if (body.empty() || body[0].is(".dbg")) return Kind::blank;
  if (std::ranges::count(body, Token::Kind::bad, &Token::kind) != 0) return Kind::opaque;
  if (body[0].kind == Token::Kind::directive) {
    if (is_among(body[0].text, kData)) return Kind::data;
    return is_among(body[0].text, kDeclarations) ? Kind::declaration : Kind::opaque;
  }
  if (body[0].kind != Token::Kind::name) return Kind::opaque;
  if (body.size() > 2 && (body[1].is("=") || body[1].is(":=")) && statement.label.empty())
    return Kind::assignment;
  return read_instruction(statement, has_long_branches) ? Kind::instruction : Kind::opaque;
}

// Follows the blocks whose lines ca65 may skip or repeat.
class Blocks {
 public:
  void read(Statement& statement) {
    const Tokens body = statement.body();
    const bool has_directive = !body.empty() && body[0].kind == Token::Kind::directive;
    const std::string_view word = has_directive ? std::string_view(body[0].text) : "?";
    if (depth_ == 0) is_definition_ = is_among(word, kDefinitions);
    if (!in_macro_ && (word.starts_with(".if") || is_among(word, kOpeners))) ++depth_;
    in_macro_ = (in_macro_ || is_among(word, ".macro .mac")) && !word.starts_with(".endmac");
    statement.is_hidden = depth_ > 0 || is_definition_;
    if (statement.is_hidden && !statement.line.tokens.empty())
      statement.kind = is_definition_ ? Kind::declaration : Kind::opaque;
    if (!in_macro_ && depth_ > 0 && is_among(word, kClosers)) --depth_;
  }

 private:
  size_t depth_ = 0;
  bool in_macro_ = false, is_definition_ = false;
};

}  // namespace

bool is_among(std::string_view word, std::string_view words) {
  return std::ranges::any_of(std::views::split(words, ' '),
                             [&](const auto& each) { return std::ranges::equal(each, word); });
}

std::vector<Statement> classify(std::vector<ca65::Line> lines) {
  std::vector<Statement> statements;
  statements.reserve(lines.size());
  Blocks blocks;
  bool has_long_branches = false, is_off = false;
  for (ca65::Line& line : lines) {
    Statement& statement = statements.emplace_back(Statement{std::move(line)});
    const Tokens tokens = statement.line.tokens;
    if (const size_t length = ca65::label_length(tokens))
      statement.label = length == 2 ? std::string_view(tokens[0].text) : kUnnamed;
    statement.kind = kind_of(statement, has_long_branches);
    blocks.read(statement);
    has_long_branches |= statement.starts_with(".macpack") && tokens.back().spells("longbranch");
    const std::string text = lower_case(statement.line.text);
    is_off |= text.find(kOff) != std::string::npos;
    statement.is_frozen = is_off;
    is_off &= text.find(kOn) == std::string::npos;
  }
  return statements;
}

std::string refusal_of(Tokens tokens) {
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i].kind != Token::Kind::directive) continue;
    const std::string& word = tokens[i].text;
    const auto has_only = [&](std::string_view allowed) {
      return std::ranges::all_of(tokens.subspan(i + 1), [&](const Token& token) {
        return is_among(lower_case(token.text), allowed);
      });
    };
    if (is_among(word, ".org .p816 .a16 .i16 .localchar .linecont .ident .end") ||
        (word == ".setcpu" && !has_only("6502 6502x 65sc02 65c02")) ||
        (word == ".case" && !has_only("on +")) ||
        (word == ".feature" && !has_only(", force_range string_escapes addrsize"))) {
      return "'" + spell(tokens.subspan(i)) + "' changes what the other lines mean";
    }
  }
  return {};
}

bool exports_names(const Statement& statement) {
  return statement.kind == Kind::declaration && !statement.is_hidden &&
         is_among(statement.body()[0].text, ".export .exportzp .global .globalzp");
}

bool is_program_counter(Tokens expression, size_t position) {
  if (!expression[position].is("*")) return false;
  if (position == 0) return true;
  const Token& before = expression[position - 1];
  const bool is_operator =
      before.kind == Token::Kind::punctuation || before.kind == Token::Kind::directive;
  return is_operator && !before.is(")");
}

}  // namespace xcc::peep
