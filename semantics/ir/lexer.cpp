#include "semantics/ir/lexer.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>

#include "semantics/domain/bits.h"

namespace xcc::ir {

using Kind = Token::Kind;

bool is_name_character(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '.' || c == '$';
}

static std::string take_name(std::string_view& rest) {
  const std::string name(rest.begin(), std::ranges::find_if_not(rest, is_name_character));
  rest.remove_prefix(name.size());
  return name;
}

// A backslash is followed by `n` or by two hexadecimal digits.
static bool take_string(std::string_view& rest, std::string& text) {
  for (rest.remove_prefix(1); !rest.empty() && rest[0] != '\n';) {
    char c = rest[0];
    rest.remove_prefix(1);
    if (c == '"') return true;
    if (c == '\\' && rest.starts_with('n')) {
      c = '\n';
      rest.remove_prefix(1);
    } else if (c == '\\') {
      uint8_t byte = 0;
      const char* first = rest.data();
      if (rest.size() < 2 || std::from_chars(first, first + 2, byte, 16).ptr != first + 2) break;
      c = static_cast<char>(byte);
      rest.remove_prefix(2);
    }
    text += c;
  }
  return false;
}

// A character in single quotes stands for its code.
static bool take_character(std::string_view& rest, std::string& text) {
  constexpr std::string_view kEscapes = "nrt0\\'\"", kEscaped{"\n\r\t\0\\'\"", kEscapes.size()};
  const bool is_escaped = rest.starts_with("'\\");
  const size_t close = is_escaped ? 3 : 2;
  if (rest.size() <= close || rest[close] != '\'' || rest[1] == '\n') return false;
  const size_t escape = kEscapes.find(rest[2]);
  if (is_escaped && escape == std::string_view::npos) return false;
  text = std::to_string(static_cast<uint8_t>(is_escaped ? kEscaped[escape] : rest[1]));
  rest.remove_prefix(close + 1);
  return true;
}

// Gives what is wrong with the token, or null.
static const char* take_token(std::string_view& rest, Token& token) {
  const char first = rest[0];
  if (first == '%' || first == '@') rest.remove_prefix(1);
  if (first == '%' || first == '@' || first == '"') {
    token.kind = first == '%' ? Kind::value : first == '@' ? Kind::symbol : Kind::string;
    if (rest.starts_with('"')) return take_string(rest, token.text) ? nullptr : "malformed string";
    token.text = take_name(rest);
    return token.text.empty() ? "expected a name" : nullptr;
  }
  if (first == '\'') {
    token.kind = Kind::number;
    return take_character(rest, token.text) ? nullptr : "malformed character";
  }
  if (is_name_character(first)) {
    token.kind = first >= '0' && first <= '9' ? Kind::number : Kind::word;
    token.text = take_name(rest);
    return nullptr;
  }
  token.kind = first == '\n' || first == ';' ? Kind::newline : Kind::mark;
  token.text = rest.substr(0, rest.starts_with("->") ? 2 : 1);
  rest.remove_prefix(token.text.size());
  const bool is_known =
      std::string_view("\n;()[]{}<>,:=+-!#&").find(first) != std::string_view::npos;
  return is_known ? nullptr : "unexpected character";
}

TextError::TextError(const std::string& file, const Token& token, std::string_view message)
    : InputError(fmt::format("{}:{}:{}: error: {}", file, token.line, token.column, message)),
      line(token.line),
      column(token.column),
      place_length(std::string_view(what()).size() - message.size()) {}

Lexer::Lexer(std::string_view text, std::string file, Semicolon semicolon)
    : file_(std::move(file)) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  uint32_t line = 1;
  const char* line_start = text.data();
  const auto here = [&](Kind kind) {
    return Token{kind, {}, line, static_cast<uint32_t>(text.data() - line_start + 1)};
  };
  while (!text.empty()) {
    const bool is_comment = text[0] == ';' && semicolon == Semicolon::starts_comment;
    if (text[0] == ' ' || text[0] == '\t' || text[0] == '\r' || is_comment) {
      text.remove_prefix(is_comment ? std::min(text.find('\n'), text.size()) : 1);
      continue;
    }
    Token token = here(Kind::end);
    if (const char* fault = take_token(text, token)) fail(token, fault);
    if (token.kind == Kind::newline && token.text == "\n") {
      ++line;
      line_start = text.data();
    }
    const bool starts_line = tokens_.empty() || tokens_.back().kind == Kind::newline;
    if (token.kind == Kind::newline && starts_line) continue;
    tokens_.push_back(std::move(token));
  }
  tokens_.push_back(here(Kind::end));
}

const Token& Lexer::peek(size_t ahead) const {
  return tokens_[std::min(position_ + ahead, tokens_.size() - 1)];
}

bool Lexer::at(std::string_view text, size_t ahead) const {
  const Token& token = peek(ahead);
  return (token.kind == Kind::word || token.kind == Kind::mark) && token.text == text;
}

bool Lexer::accept(std::string_view text) {
  if (!at(text)) return false;
  ++position_;
  return true;
}

void Lexer::expect(std::string_view text) {
  if (!accept(text)) fail(peek(), fmt::format("expected '{}'", text));
}

const Token& Lexer::expect(Kind kind, std::string_view what) {
  if (!at(kind)) fail(peek(), fmt::format("expected {}", what));
  return tokens_[position_++];
}

uint64_t Lexer::number(unsigned width) {
  const bool is_negative = accept("-");
  const Token& token = expect(Kind::number, "a number");
  const bool is_hex = token.text.starts_with("0x") || token.text.starts_with("0X");
  const char* last = token.text.data() + token.text.size();
  uint64_t value = 0;
  const auto [stop, error] =
      std::from_chars(token.text.data() + (is_hex ? 2 : 0), last, value, is_hex ? 16 : 10);
  if (stop != last || error != std::errc{} || value > low_mask(width)) {
    fail(token, fmt::format("'{}' is not a number of {} bits", token.text, width));
  }
  return (is_negative ? -value : value) & low_mask(width);
}

void Lexer::end_line() {
  if (!at(Kind::end)) expect(Kind::newline, "the end of the line");
}

void Lexer::fail(const Token& token, std::string_view message) const {
  throw TextError(file_, token, message);
}

}  // namespace xcc::ir
