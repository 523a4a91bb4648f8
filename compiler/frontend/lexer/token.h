// Tokens, and reading a list of them.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "compiler/frontend/source/diagnostics.h"

namespace xcc::c {

struct Token {
  enum class Kind : uint8_t {
    end,
    identifier,
    keyword,  // only after preprocessing
    number,
    character,
    string,
    punctuator,
    stray,  // no C token; harmless in skipped text and in assembly
  };

  Kind kind = Kind::end;
  bool starts_line = false;
  bool follows_space = false;
  bool is_painted = false;  // it named a macro inside that macro's expansion, and never expands
  std::string_view text;
  Location location;

  bool is(Kind other) const { return kind == other; }
  bool is(std::string_view spelling) const { return text == spelling; }
  bool is_word() const { return kind == Kind::identifier || kind == Kind::keyword; }
  bool is_in_xc() const { return location.file != nullptr && location.file->is_xc; }
};

// The one token that `#pragma unroll` leaves for the parser.
inline constexpr std::string_view kUnrollPragma = "_Pragma(\"unroll\")";

// The tokens as they were written, with one space wherever there was any.
std::string spell(std::span<const Token> tokens);

// A cursor over a list of tokens, which closes with an end token.
class TokenReader {
 public:
  TokenReader(std::vector<Token> tokens, Diagnostics& diagnostics)
      : diagnostics_(diagnostics), tokens_(std::move(tokens)) {}

 protected:
  const Token& peek(size_t ahead = 0) const {
    return tokens_[std::min(position_ + ahead, tokens_.size() - 1)];
  }
  const Token& previous() const { return tokens_[position_ == 0 ? 0 : position_ - 1]; }
  Location here() const { return peek().location; }
  bool at_end() const { return peek().is(Token::Kind::end); }
  const Token& next();
  bool accept(std::string_view spelling);
  void expect(std::string_view spelling);
  // After an opening bracket, goes past the one that closes it. False if none does.
  bool skip_group(std::string_view closer);
  [[noreturn]] void expected(std::string_view what);
  // The dialect's `%1010` is two tokens, since it is a number only where an operand can stand.
  bool at_binary_literal() const {
    return peek().is("%") && peek().is_in_xc() && peek(1).is(Token::Kind::number) &&
           !peek(1).follows_space;
  }

  Diagnostics& diagnostics_;
  std::vector<Token> tokens_;
  size_t position_ = 0;
};

}  // namespace xcc::c
