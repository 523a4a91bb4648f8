#include "semantics/mir/assembler.h"

#include <fmt/core.h>

#include <map>

#include "semantics/mir/syntax.h"

namespace xcc::mir {
namespace {

using ir::Token;
using Kind = Token::Kind;

// `@loop` is a name like any other, but for never being one of C's.
std::string spelling(const Token& token) {
  return token.kind == Kind::symbol ? "@" + token.text : token.text;
}

bool is_name(const Token& token) { return token.kind == Kind::word || token.kind == Kind::symbol; }

// What an outside name stands for, given its position among them.
using Resolve = std::function<Operand(size_t position, const std::string& name)>;

class Assembler {
 public:
  Assembler(std::string_view text, Resolve resolve)
      : in_(text, "", ir::Lexer::Semicolon::ends_line), resolve_(std::move(resolve)) {
    declare_labels();
    while (!in_.at(Kind::end)) statement();
  }

  AsmBlock block;
  std::vector<OutsideName> names;

 private:
  void declare_labels() {
    const auto& tokens = in_.tokens();
    for (size_t i = 0, start = 0; i < tokens.size(); ++i) {
      if (tokens[i].kind == Kind::newline) start = i + 1;
      if (i != start || !is_name(tokens[i]) || !in_.at(":", i + 1)) continue;
      if (!labels_.try_emplace(spelling(tokens[i]), block.label_count++).second)
        in_.fail(tokens[i], fmt::format("the label '{}' is defined twice", spelling(tokens[i])));
      start = i + 2;
    }
  }

  // {label ':'} [instruction]
  void statement() {
    while (is_name(in_.peek()) && in_.at(":", 1)) {
      block.code.push_back({.kind = Inst::Kind::label, .operand = name(false)});
      in_.expect(":");
    }
    if (!in_.at(Kind::newline) && !in_.at(Kind::end))
      block.code.push_back(
          parse_instruction(in_, [&](bool is_bare) { return name(is_bare); }, true));
    in_.end_line();
  }

  Operand name(bool is_bare_immediate) {
    const Token& token = in_.expect(in_.at(Kind::symbol) ? Kind::symbol : Kind::word, "an operand");
    const std::string text = spelling(token);
    if (const auto label = labels_.find(text); label != labels_.end())
      return {.label = label->second};
    if (text[0] == '@' || text[0] == '.')
      in_.fail(token, fmt::format("there is no label '{}' in this block", text));
    const auto [entry, is_new] = positions_.try_emplace(text, names.size());
    const size_t position = entry->second;
    const OutsideName use{text, token.line, token.column, is_bare_immediate};
    if (is_new) names.push_back(use);
    if (is_bare_immediate && !names[position].is_bare_immediate) names[position] = use;
    return resolve_(position, text);
  }

  ir::Lexer in_;
  Resolve resolve_;
  std::map<std::string, LabelId> labels_;
  std::map<std::string, size_t> positions_;
};

Assembler run(std::string_view text, const Resolve& resolve) {
  try {
    return {text, resolve};
  } catch (const ir::TextError& error) {
    throw AsmError(error.what() + error.place_length, error.line, error.column);
  }
}

}  // namespace

AsmScan scan_assembly(std::string_view text, const NumberOf& number_of) {
  const auto stand_in = [&](size_t position, const std::string& name) {
    const auto number = number_of ? number_of(name) : std::nullopt;
    return number ? Operand{.offset = *number} : Operand{SymbolId(position)};
  };
  const Assembler read = run(text, stand_in);
  AsmScan scan{read.names};
  for (const Inst& inst : read.block.code) {
    scan.written = scan.written | effects_of(inst).writes;
    scan.calls_out |= (is_call(inst) && !inst.operand.label) || is(inst, Op::brk);
  }
  return scan;
}

AsmBlock assemble(std::string_view text, std::span<const Operand> addresses) {
  const auto address = [&](size_t position, const std::string& name) {
    if (position >= addresses.size())
      throw InputError(fmt::format("assembly has no address for '{}'", name));
    return addresses[position];
  };
  return run(text, address).block;
}

}  // namespace xcc::mir
