// The output of -E.
#include "compiler/frontend/lexer/lexer.h"
#include "compiler/frontend/lexer/strings.h"
#include "compiler/frontend/preprocessor/preprocessor.h"

namespace xcc::c {

constexpr uint32_t kMaxBlankLines = 8;

static bool would_join(std::string_view left, const Token& right) {
  const std::string both = fmt::format("{}{}", left, right.text);
  return first_token(both, right.is_in_xc()).text != left || both.starts_with("//") ||
         both.starts_with("/*") || both == "..";
}

// Moves on to the line of `target`, by blank lines if it is near and else by a line marker.
static void move_to(Position target, Position& current, std::string& text, bool marks_lines) {
  if (target.file == current.file && target.line > current.line &&
      target.line - current.line <= kMaxBlankLines) {
    text.append(target.line - current.line, '\n');
  } else {
    if (!text.empty()) text += '\n';
    if (marks_lines) text += fmt::format("# {} {}\n", target.line, quote(target.file));
  }
  text.append(target.column - 1, ' ');
  current = target;
}

std::string print_tokens(std::span<const Token> tokens, bool marks_lines) {
  std::string text;
  Position current;
  std::string_view before;
  for (const Token& token : tokens.first(tokens.size() - 1)) {
    if (token.starts_line || before.empty()) {
      move_to(position_of(token.location), current, text, marks_lines);
    } else if (token.follows_space || would_join(before, token)) {
      text += ' ';
    }
    text += before = token.text;
  }
  return text + '\n';
}

}  // namespace xcc::c
