// The tokens of the IR's text form.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace xcc::ir {

struct Token {
  enum class Kind : uint8_t { word, number, string, value, symbol, mark, newline, end };
  Kind kind = Kind::end;
  std::string text;  // without its sigil, quotes and escapes
  uint32_t line = 0, column = 0;
};

// Whether a character can be part of a name that has no quotes.
bool is_name_character(char c);

// Each failure is an InputError with the line and column.
class Lexer {
 public:
  Lexer(std::string_view text, std::string file);

  const std::vector<Token>& tokens() const { return tokens_; }
  const Token& peek(size_t ahead = 0) const;
  bool at(Token::Kind kind) const { return peek().kind == kind; }
  // Of a word or a mark.
  bool at(std::string_view text, size_t ahead = 0) const;
  bool accept(std::string_view text);
  void expect(std::string_view text);
  const Token& expect(Token::Kind kind, std::string_view what);
  // A negative number gives its two's complement in that many bits.
  uint64_t number(unsigned width);
  void end_line();

  [[noreturn]] void fail(const Token& token, std::string_view message) const;

 private:
  std::string file_;
  std::vector<Token> tokens_;
  size_t position_ = 0;
};

}  // namespace xcc::ir
