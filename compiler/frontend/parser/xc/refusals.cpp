#include "compiler/frontend/parser/xc/refusals.h"

#include <cctype>

#include "compiler/frontend/parser/words.h"

namespace xcc::c {
namespace {

// What follows a word where it can only be xc's. Elsewhere it is a name, as in C.
constexpr std::string_view kOperand = "an operand";

struct Construct {
  std::string_view word, follower, message;
};

constexpr std::string_view
    kClasses = "classes are not supported; use a struct and functions",
    kExceptions = "exceptions ('try', 'catch', 'throw' and 'throws') are not supported",
    kCounting = "classes and their 'retain' and 'release' are not supported",
    kThreads = "threads are not supported", kStdio = "it needs '#use Stdio', or 'Stdio.' before it";

constexpr Construct kConstructs[] = {
    {"class", kOperand, kClasses},
    {"protocol", kOperand, "protocols are not supported"},
    {"new", kOperand, "'new' is not supported; use a variable, or 'malloc'"},
    {"delete", kOperand, "'delete' is not supported, and nor is 'new'"},
    {"retain", kOperand, kCounting},
    {"release", kOperand, kCounting},
    {"try", "{", kExceptions},
    {"throw", kOperand, kExceptions},
    {"throws", "{", kExceptions},
    {"defer", "{", "'defer' is not supported"},
    {"global", "static", "'global static' is not supported; declare it outside the function"},
    {"inline", ":", "'inline:' is not supported; give the function 'always_inline'"},
};

constexpr std::pair<std::string_view, std::string_view> kNames[] = {
    {"class", kClasses},
    {"self", kClasses},
    {"super", kClasses},
    {"Object", kClasses},
    {"String", kClasses},
    {"try", kExceptions},
    {"catch", kExceptions},
    {"throw", kExceptions},
    {"throws", kExceptions},
    {"Thread", kThreads},
    {"Mutex", kThreads},
    {"par", kThreads},
    {"callback", "callbacks are not supported; use a pointer to a function"},
    {"Stdio", "it needs '#import \"Stdio.xc\"'"},
    {"printf", kStdio},
};

bool is_operand(const Token& token) {
  return token.is_word() || token.is(Token::Kind::number) || token.is(Token::Kind::string);
}

void check_construct(const Token& word, const Token& following, Diagnostics& diagnostics) {
  for (const auto& [spelling, follower, message] : kConstructs) {
    if (!word.is(spelling)) continue;
    if (follower == kOperand
            ? is_operand(following) && !following.starts_line && !following.is("in")
            : following.is(follower)) {
      diagnostics.error(word.location, "{}", message);
    }
  }
}

// xc has no octal escapes, and its `\x` takes two digits.
void check_escapes(const Token& literal, Diagnostics& diagnostics) {
  const std::string_view text = literal.text;
  const auto is_hex = [](unsigned char c) { return std::isxdigit(c) != 0; };
  for (size_t at = text.find('\\'); at != std::string_view::npos; at = text.find('\\', at + 2)) {
    const std::string_view escape = text.substr(at + 1, 4);
    const bool is_octal = escape[0] == '0' && escape[1] >= '0' && escape[1] <= '7';
    if (is_octal ||
        (escape.size() == 4 && escape[0] == 'x' && std::ranges::all_of(escape.substr(1), is_hex))) {
      diagnostics
          .error(
              literal.location,
              "'\\{}' is ambiguous: in C its last digit is part of the escape, and in xc it is not",
              escape.substr(0, is_octal ? 2 : 4))
          .note(
              "write the byte as '\\x' and two digits, and start a new string before a digit that "
              "follows it");
    }
  }
}

}  // namespace

void refuse_unsupported_xc(std::span<const Token> tokens, Diagnostics& diagnostics) {
  for (size_t i = 0; i + 1 < tokens.size(); ++i) {
    const Token& token = tokens[i];
    if (!token.is_in_xc()) continue;
    if (token.is_word() && (i == 0 || !is_among(tokens[i - 1].text, {"struct", "union", "enum"}))) {
      check_construct(token, tokens[i + 1], diagnostics);
    } else if (token.is(Token::Kind::string) && token.text[0] == '"') {
      check_escapes(token, diagnostics);
    } else if (token.is("<:") || token.is(":>")) {
      diagnostics
          .error(token.location, "'{}' is ambiguous: it is a bracket in C, and a rotate in xc",
                 token.text)
          .note(
              "write '[' and ']' for brackets; rotate with '<<', '>>' and '|', or in an 'asm' "
              "block");
    }
  }
  diagnostics.stop_on_errors();
}

void refuse_xc_name(const Token& name, Diagnostics& diagnostics) {
  for (const auto& [spelling, message] : kNames) {
    if (name.is(spelling))
      diagnostics.fail(name.location, "'{}' is undeclared: {}", spelling, message);
  }
}

void refuse_tuple(Location where, Diagnostics& diagnostics) {
  diagnostics.fail(where, "tuples are not supported; return a struct");
}

void refuse_auto(Location where, Diagnostics& diagnostics) {
  diagnostics
      .error(where, "'auto' without a type is ambiguous: it is 'int' in C, and inferred in xc")
      .note("write 'int', or the type that you want, such as 'u8'; '__auto_type' infers it");
  throw Abandoned{};
}

}  // namespace xcc::c
