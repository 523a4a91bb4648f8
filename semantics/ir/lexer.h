// The tokens of the text forms of the IR and of machine code, and of `__asm` blocks.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "semantics/support/error.h"

namespace xcc::ir {

struct Token {
  enum class Kind : uint8_t { word, number, string, value, symbol, mark, newline, end };
  Kind kind = Kind::end;
  std::string text;  // without its sigil, quotes and escapes
  uint32_t line = 0, column = 0;
};

// Whether a character can be part of a name that has no quotes.
bool is_name_character(char c);

struct TextError : InputError {
  TextError(const std::string& file, const Token& token, std::string_view message);
  uint32_t line, column;
  size_t place_length;  // of the part of `what()` that comes before the message
};

// Each failure is a TextError.
class Lexer {
 public:
  enum class Semicolon : uint8_t { starts_comment, ends_line };
  Lexer(std::string_view text, std::string file, Semicolon semicolon = Semicolon::starts_comment);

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
