#include "compiler/frontend/lexer/token.h"

namespace xcc::c {

std::string spell(std::span<const Token> tokens) {
  std::string text;
  for (const Token& token : tokens) {
    if (token.follows_space && !text.empty()) text += ' ';
    text += token.text;
  }
  return text;
}

const Token& TokenReader::next() {
  const Token& token = peek();
  if (!at_end()) ++position_;
  return token;
}

bool TokenReader::accept(std::string_view spelling) {
  if (!peek().is(spelling)) return false;
  ++position_;
  return true;
}

void TokenReader::expect(std::string_view spelling) {
  if (accept(spelling)) return;
  if (!peek().starts_line || at_end()) expected(fmt::format("'{}'", spelling));
  // What is missing belongs at the end of the line before. A semicolon is safely taken as read.
  diagnostics_.error(previous().location.just_after(), "expected '{}'", spelling);
  if (spelling != ";") throw Abandoned{};
}

bool TokenReader::skip_group(std::string_view closer) {
  const std::string_view opener = previous().text;
  size_t depth = 1;
  for (; depth > 0 && !at_end(); next()) depth = depth + peek().is(opener) - peek().is(closer);
  return depth == 0;
}

void TokenReader::expected(std::string_view what) {
  const Token& found = peek();
  if (at_end()) {
    diagnostics_.fail(previous().location.just_after(), "expected {} at the end of the input",
                      what);
  }
  if (!found.is(Token::Kind::stray)) {
    diagnostics_.fail(here(), "expected {} before '{}'", what, found.text);
  }
  const unsigned char byte = found.text[0];
  if (byte == '"' || byte == '\'') diagnostics_.fail(here(), "missing closing {}", found.text[0]);
  if (byte > ' ' && byte <= '~') diagnostics_.fail(here(), "stray '{}' in the program", found.text);
  diagnostics_.error(here(), "stray byte 0x{:02X} in the program", byte)
      .note("outside strings and comments, a source must be plain ASCII");
  throw Abandoned{};
}

}  // namespace xcc::c
