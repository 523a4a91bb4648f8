#include "semantics/ca65/line.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>

#include "semantics/support/text.h"

namespace xcc::ca65 {
namespace {

using Kind = Token::Kind;
using cpu::Mode;

bool is_name_character(unsigned char c) { return std::isalnum(c) != 0 || c == '_'; }

std::string take(std::string_view& rest, size_t count) {
  std::string taken(rest.substr(0, count));
  rest.remove_prefix(taken.size());
  return taken;
}

std::string take_word(std::string_view& rest) {
  return take(rest,
              std::find_if_not(rest.begin() + 1, rest.end(), is_name_character) - rest.begin());
}

// 42, $2A, 2Ah or %101010
Token number(const std::string& text) {
  std::string_view digits = text;
  const bool has_suffix = digits.ends_with('h') || digits.ends_with('H');
  const int base = text[0] == '%' ? 2 : text[0] == '$' || has_suffix ? 16 : 10;
  if (text[0] == '$' || text[0] == '%') {
    digits.remove_prefix(1);
  } else if (has_suffix) {
    digits.remove_suffix(1);
  }
  uint32_t value = 0;
  const auto [stop, problem] =
      std::from_chars(digits.data(), digits.data() + digits.size(), value, base);
  if (stop == digits.data() + digits.size() && problem == std::errc{})
    return {Kind::number, text, value};
  return {Kind::bad, fmt::format("'{}' is not a number of up to 32 bits", text)};
}

Token quoted(std::string_view& rest) {
  if (rest[0] == '\'' && rest.size() >= 3 && rest[2] == '\'') {
    const auto value = static_cast<unsigned char>(rest[1]);
    return {Kind::character, take(rest, 3), value};
  }
  const size_t end = rest[0] == '"' ? rest.find('"', 1) : std::string_view::npos;
  if (end != std::string_view::npos) return {Kind::string, take(rest, end + 1).substr(1, end - 1)};
  return {Kind::bad, take(rest, rest.size())[0] == '"' ? "the string does not end"
                                                       : "expected one character in the quotes"};
}

Token punctuation(std::string_view& rest) {
  if (rest.starts_with(":+") || rest.starts_with(":-")) {
    const std::string text = take(rest, rest.find_first_not_of(rest[1], 1));
    const auto count = static_cast<int64_t>(text.size() - 1);
    return {Kind::unnamed, text, text[1] == '+' ? count : -count};
  }
  if (rest.starts_with("::+") || rest.starts_with("::-"))  // as in `lda a::+`
    return {Kind::punctuation, take(rest, 1)};
  for (const std::string_view pair : {"::", ":=", "<<", ">>", "<=", ">=", "<>", "&&", "||"}) {
    if (rest.starts_with(pair)) return {Kind::punctuation, take(rest, 2)};
  }
  const std::string text = take(rest, 1);
  if (std::string_view("#()*+,-/:<=>&|^~!{}").find(text) != std::string_view::npos)
    return {Kind::punctuation, text};
  return {Kind::bad, fmt::format("the byte ${:02X} has no meaning here", text[0] & 0xFF)};
}

Token next_token(std::string_view& rest) {
  const auto first = static_cast<unsigned char>(rest[0]);
  if (first == '$' || first == '%' || std::isdigit(first) != 0) return number(take_word(rest));
  if (first == '.') return {Kind::directive, lower_case(take_word(rest))};
  if (first == '@' || is_name_character(first)) return {Kind::name, take_word(rest)};
  return first == '"' || first == '\'' ? quoted(rest) : punctuation(rest);
}

bool ends_with_index(Tokens tokens, std::string_view index) {
  return tokens.size() > 2 && tokens[tokens.size() - 2].is(",") && tokens.back().spells(index);
}

}  // namespace

bool Token::spells(std::string_view lower) const {
  return kind == Kind::name && lower_case(text) == lower;
}

std::vector<Token> tokenise(std::string_view line) {
  std::vector<Token> tokens;
  for (;;) {
    line.remove_prefix(std::min(line.find_first_not_of(" \t\f\v"), line.size()));
    if (line.empty() || line[0] == ';') return tokens;
    tokens.push_back(next_token(line));
  }
}

std::vector<Line> read_lines(std::string_view text) {
  std::vector<Line> lines;
  for (const std::string& line : split_lines(text))
    lines.push_back({static_cast<uint32_t>(lines.size() + 1), line, tokenise(line)});
  return lines;
}

size_t label_length(Tokens tokens) {
  if (tokens.size() > 1 && tokens[0].kind == Kind::name && tokens[1].is(":")) return 2;
  return !tokens.empty() && tokens[0].is(":") ? 1 : 0;
}

std::vector<Tokens> split_at_commas(Tokens tokens, bool minds_brackets) {
  std::vector<Tokens> parts;
  int depth = 0;
  for (size_t i = 0, start = 0; !tokens.empty() && i <= tokens.size(); ++i) {
    if (i == tokens.size() || (depth <= 0 && tokens[i].is(","))) {
      const Tokens part = tokens.subspan(start, i - start);
      const bool has_braces = part.size() > 1 && part.front().is("{") && part.back().is("}");
      parts.push_back(has_braces ? part.subspan(1, part.size() - 2) : part);
      start = i + 1;
    } else if (tokens[i].is("{") || (minds_brackets && tokens[i].is("("))) {
      ++depth;
    } else if (tokens[i].is("}") || (minds_brackets && tokens[i].is(")"))) {
      --depth;
    }
  }
  return parts;
}

size_t closing_bracket(Tokens tokens) {
  int depth = 0, braces = 0;
  for (size_t i = 0; i < tokens.size(); ++i) {
    braces += tokens[i].is("{") - tokens[i].is("}");
    if (braces == 0) depth += tokens[i].is("(") - tokens[i].is(")");
    if (depth == 0) return i;
  }
  return tokens.size();
}

Operand read_operand(Tokens tokens) {
  if (tokens.empty() || (tokens.size() == 1 && tokens[0].spells("a"))) return {};
  if (tokens[0].is("#")) return {.mode = Mode::immediate, .expression = tokens.subspan(1)};
  Operand operand{.mode = ends_with_index(tokens, "x")   ? Mode::absolute_x
                          : ends_with_index(tokens, "y") ? Mode::absolute_y
                                                         : Mode::absolute};
  if (operand.mode != Mode::absolute) tokens = tokens.first(tokens.size() - 2);
  if (label_length(tokens) == 2 && (tokens[0].spells("a") || tokens[0].spells("z"))) {
    operand.size = tokens[0].spells("a") ? Operand::Size::absolute : Operand::Size::zero_page;
    tokens = tokens.subspan(2);
  } else if (tokens[0].is("(") && closing_bracket(tokens) + 1 == tokens.size() &&
             operand.mode != Mode::absolute_x) {
    tokens = tokens.subspan(1, tokens.size() - 2);
    operand.mode = operand.mode == Mode::absolute_y ? Mode::indirect_y
                   : ends_with_index(tokens, "x")   ? Mode::indirect_x
                                                    : Mode::indirect;
    if (operand.mode == Mode::indirect_x) tokens = tokens.first(tokens.size() - 2);
  }
  operand.expression = tokens;
  return operand;
}

const Token& Cursor::take() {
  if (rest.empty()) fail("more");
  const Token& token = rest[0];
  rest = rest.subspan(1);
  return token;
}

bool Cursor::accept(std::string_view spelling) {
  if (!at(spelling)) return false;
  take();
  return true;
}

void Cursor::expect(std::string_view spelling) {
  if (!accept(spelling)) fail(fmt::format("'{}'", spelling));
}

const Token& Cursor::expect(Kind kind, std::string_view wanted) {
  if (!at(kind)) fail(wanted);
  return take();
}

void Cursor::end() const {
  if (!rest.empty()) fail("the end of the line");
}

void Cursor::fail(std::string_view wanted) const {
  if (at(Kind::bad)) throw Mistake{rest[0].text};
  if (rest.empty()) throw Mistake{fmt::format("expected {}", wanted)};
  throw Mistake{fmt::format("expected {}, not '{}'", wanted, rest[0].text)};
}

}  // namespace xcc::ca65
