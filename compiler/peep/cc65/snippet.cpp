#include "compiler/peep/cc65/snippet.h"

#include <ranges>

#include "compiler/peep/cc65/profile.h"

namespace xcc::peep {

// '...' | name ':' | mnemonic [operand], where an expression is [name] [['+' | '-'] number]
static Item parse_item(std::string_view text) {
  if (text.find("...") != std::string_view::npos) return {.is_gap = true};
  const std::vector<ca65::Token> tokens = ca65::tokenise(text);
  if (ca65::label_length(tokens) != 0) return {tokens[0].text, {.kind = mir::Inst::Kind::label}};
  const ca65::Operand operand = ca65::read_operand(ca65::Tokens(tokens).subspan(1));
  const Op op = cpu::op_named(tokens[0].text).value();
  Item item{.inst = {.op = op, .mode = mir::is_branch(op) ? Mode::relative : operand.mode}};
  ca65::Cursor in(operand.expression);
  if (in.at(ca65::Token::Kind::name)) item.name = in.name();
  const int sign = !in.accept("+") && in.accept("-") ? -1 : 1;
  if (!in.rest.empty()) item.inst.operand.offset = sign * static_cast<int32_t>(in.take().value);
  item.inst.operand.symbol = area_named(item.name);
  return item;
}

std::vector<Item> parse_snippet(std::string_view text) {
  std::vector<Item> items;
  for (const auto part : std::views::split(text, '|'))
    items.push_back(parse_item({part.begin(), part.end()}));
  return items;
}

}  // namespace xcc::peep
