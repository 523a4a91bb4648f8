// The lines of a file in ca65's syntax. Each keeps its text, so a tool can rewrite some of them and
// leave the others as they were.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "semantics/cpu/opcodes.h"

namespace xcc::ca65 {

struct Token {
  enum class Kind : uint8_t {
    name,       // a cheap label keeps its '@'
    directive,  // with its dot, in lower case
    number,
    character,
    string,   // without its quotes
    unnamed,  // `:++` has the value 2, and `:-` has -1
    punctuation,
    bad,  // the text says what is wrong
  };
  Kind kind = Kind::bad;
  std::string text;
  int64_t value = 0;

  // For directives and punctuation.
  bool is(std::string_view spelling) const {
    return (kind == Kind::directive || kind == Kind::punctuation) && text == spelling;
  }
  // Whether it is a name, in either case.
  bool spells(std::string_view lower) const;
  bool operator==(const Token&) const = default;
};

using Tokens = std::span<const Token>;

struct Line {
  uint32_t number = 0;
  std::string text;  // with its comment, without its end
  std::vector<Token> tokens;
};

// Never fails: what cannot be read becomes a bad token.
std::vector<Token> tokenise(std::string_view line);
std::vector<Line> read_lines(std::string_view text);

// What is wrong with a line. Whoever knows which line it is adds the place.
struct Mistake {
  std::string message;
  bool is_fatal = false;  // the rest of the file cannot be read either
};

// How many tokens a label at the start takes: 2 for `name:`, 1 for `:`, and 0 if there is none.
size_t label_length(Tokens tokens);

// Splits at the commas that are in no brackets or braces. A part that is all in braces loses them.
std::vector<Tokens> split_at_commas(Tokens tokens, bool minds_brackets = true);

// The position of the bracket that closes the first token, or else the number of tokens.
size_t closing_bracket(Tokens tokens);

// What follows a mnemonic. The absolute modes stand for the zero-page ones and for branches too.
struct Operand {
  enum class Size : uint8_t { free, zero_page, absolute };  // the prefixes `z:` and `a:`
  cpu::Mode mode = cpu::Mode::implied;
  Size size = Size::free;
  Tokens expression;
};

Operand read_operand(Tokens tokens);

// Takes tokens off the front of a line. Throws Mistake.
class Cursor {
 public:
  explicit Cursor(Tokens tokens) : rest(tokens) {}

  bool at(Token::Kind kind) const { return !rest.empty() && rest[0].kind == kind; }
  bool at(std::string_view spelling) const { return !rest.empty() && rest[0].is(spelling); }
  const Token& take();
  bool accept(std::string_view spelling);
  void expect(std::string_view spelling);
  const std::string& name() { return expect(Token::Kind::name, "a name").text; }
  const std::string& string() { return expect(Token::Kind::string, "a string").text; }
  void end() const;
  [[noreturn]] void fail(std::string_view wanted) const;

  Tokens rest;

 private:
  const Token& expect(Token::Kind kind, std::string_view wanted);
};

}  // namespace xcc::ca65
