#include "compiler/frontend/lexer/lexer.h"

#include <algorithm>
#include <cctype>
#include <optional>
#include <unordered_map>
#include <unordered_set>
#include <utility>

namespace xcc::c {

using Kind = Token::Kind;
using Spellings = std::unordered_map<std::string_view, std::string_view>;

static bool is_digit(char c) { return c >= '0' && c <= '9'; }

static bool is_word_character(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || is_digit(c) || c == '_' || c == '$';
}

static size_t number_length(std::string_view text, std::string_view exponents = "ep",
                            bool stops_at_range = false) {
  size_t length = 1;
  for (; length < text.size(); ++length) {
    const char c = text[length], before = static_cast<char>(text[length - 1] | 0x20);
    const bool is_exponent_sign =
        (c == '+' || c == '-') && exponents.find(before) != std::string_view::npos;
    if (stops_at_range && text.substr(length).starts_with("..")) break;
    const bool is_separator =
        c == '\'' && length + 1 < text.size() && is_word_character(text[length + 1]);
    if (!is_word_character(c) && c != '.' && !is_exponent_sign && !is_separator) break;
  }
  return length;
}

// A literal whose opening quote is at `quote`. If it is not closed, the rest of the line is stray.
static Token quoted_token(std::string_view text, size_t quote) {
  size_t end = quote + 1;
  for (; end < text.size() && text[end] != '\n'; ++end) {
    if (text[end] == text[quote]) {
      return {.kind = text[quote] == '"' ? Kind::string : Kind::character,
              .text = text.substr(0, end + 1)};
    }
    if (text[end] == '\\') ++end;
  }
  if (quote > 0) return {.kind = Kind::identifier, .text = text.substr(0, quote)};
  return {.kind = Kind::stray, .text = text.substr(0, end)};
}

static size_t punctuator_length(std::string_view text) {
  static constexpr std::string_view kLongestFirst[] = {
      "%:%:", "<<=", ">>=", "...", "->", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||",
      "*=",   "/=",  "%=",  "+=",  "-=", "&=", "^=", "|=", "##", "<:", ":>", "<%", "%>", "%:"};
  if (std::string_view("[](){},;?~").find(text[0]) != std::string_view::npos) return 1;
  for (const std::string_view spelling : kLongestFirst) {
    if (text.starts_with(spelling)) return spelling.size();
  }
  return std::string_view(".&*+-!/%<>^|:=#").find(text[0]) != std::string_view::npos ? 1 : 0;
}

// Where the dialect splits text in a way of its own: `$2A`, `0..8`, `0x1E+1`, and no digraphs.
static std::optional<Token> xc_token(std::string_view text) {
  if (text.starts_with("..") && !text.starts_with("...")) {
    return Token{.kind = Kind::punctuator, .text = text.substr(0, 2)};
  }
  if (text.starts_with("<%")) return Token{.kind = Kind::punctuator, .text = text.substr(0, 1)};
  const bool has_dollar =
      text[0] == '$' && text.size() > 1 && std::isxdigit(static_cast<unsigned char>(text[1])) != 0;
  if (!has_dollar && !is_digit(text[0])) return std::nullopt;
  const bool is_hex = has_dollar || text.starts_with("0x") || text.starts_with("0X");
  return Token{.kind = Kind::number,
               .text = text.substr(0, number_length(text, is_hex ? "p" : "ep", true))};
}

Token first_token(std::string_view text, bool is_xc) {
  if (const std::optional<Token> own = is_xc ? xc_token(text) : std::nullopt) return *own;
  const auto is_quote = [&](size_t i) {
    return i < text.size() && (text[i] == '"' || text[i] == '\'');
  };
  if (is_digit(text[0]) || (text[0] == '.' && text.size() > 1 && is_digit(text[1]))) {
    return {.kind = Kind::number, .text = text.substr(0, number_length(text))};
  }
  const std::string_view word(text.begin(), std::ranges::find_if_not(text, is_word_character));
  if (is_quote(word.size()) &&
      (word.empty() || word == "L" || word == "u" || word == "U" || word == "u8")) {
    return quoted_token(text, word.size());
  }
  if (!word.empty()) return {.kind = Kind::identifier, .text = word};
  const size_t length = punctuator_length(text);
  if (length == 0) return {.kind = Kind::stray, .text = text.substr(0, 1)};
  return {.kind = Kind::punctuator, .text = text.substr(0, length)};
}

Lexer::Lexer(const SourceFile& file, Diagnostics& diagnostics)
    : file_(file), diagnostics_(diagnostics), ahead_(scan()) {}

Token Lexer::next() { return std::exchange(ahead_, scan()); }

void Lexer::skip_space(Token& following) {
  const std::string_view text = file_.text();
  while (offset_ < text.size()) {
    const std::string_view rest = text.substr(offset_);
    if (rest.starts_with("//")) {
      offset_ += std::min(rest.find('\n'), rest.size());
    } else if (rest.starts_with("/*")) {
      const size_t end = rest.find("*/", 2);
      if (end == std::string_view::npos) {
        diagnostics_.fatal({&file_, static_cast<uint32_t>(offset_), 2}, "unterminated comment");
      }
      offset_ += end + 2;
    } else if (rest[0] == ' ' || (rest[0] >= '\t' && rest[0] <= '\f')) {
      following.starts_line |= rest[0] == '\n';
      ++offset_;
    } else {
      return;
    }
    following.follows_space = true;
  }
}

Token Lexer::scan() {
  static const Spellings kDigraphs{{"<:", "["}, {":>", "]"}, {"<%", "{"},
                                   {"%>", "}"}, {"%:", "#"}, {"%:%:", "##"}};
  Token token{.starts_line = offset_ == 0};
  skip_space(token);
  if (offset_ == file_.text().size()) {
    return {.starts_line = true, .location = {&file_, static_cast<uint32_t>(offset_)}};
  }
  const Token found = first_token(file_.text().substr(offset_), file_.is_xc);
  token.kind = found.kind;
  token.text = found.text;
  token.location = {&file_, static_cast<uint32_t>(offset_),
                    static_cast<uint32_t>(found.text.size())};
  offset_ += found.text.size();
  if (token.is(Kind::punctuator) && token.text.size() > 1 && !file_.is_xc &&
      kDigraphs.contains(token.text)) {
    token.text = kDigraphs.at(token.text);
  }
  return token;
}

void mark_keywords(std::vector<Token>& tokens) {
  // clang-format off
  static const std::unordered_set<std::string_view> kKeywords{
      "auto", "break", "case", "char", "const", "continue", "default", "do", "double", "else",
      "enum", "extern", "float", "for", "goto", "if", "inline", "int", "long", "register",
      "restrict", "return", "short", "signed", "sizeof", "static", "struct", "switch", "typedef",
      "typeof", "union", "unsigned", "void", "volatile", "while",
      "_Alignas", "_Alignof", "_Atomic", "_Bool", "_Complex", "_Generic", "_Noreturn",
      "_Static_assert", "_Thread_local",
      "__asm", "__at", "__attribute__", "__auto_type", "__extension__", "__label__", "__section",
      "__typeof_unqual__", "__zeropage"};
  static const Spellings kAliases{
      {"__alignof__", "_Alignof"}, {"__asm__", "__asm"}, {"__attribute", "__attribute__"},
      {"__const", "const"}, {"__const__", "const"}, {"__inline", "inline"},
      {"__inline__", "inline"}, {"__restrict", "restrict"}, {"__restrict__", "restrict"},
      {"__signed__", "signed"}, {"__typeof", "typeof"}, {"__typeof__", "typeof"},
      {"__volatile", "volatile"}, {"__volatile__", "volatile"}, {"__alignof", "_Alignof"},
      {"__complex", "_Complex"}, {"__complex__", "_Complex"}, {"__signed", "signed"},
      {"__thread", "_Thread_local"}};
  // Older code may use these as names, so they are keywords only before a bracket.
  static const Spellings kNewer{
      {"alignas", "_Alignas"}, {"alignof", "_Alignof"}, {"static_assert", "_Static_assert"},
      {"typeof_unqual", "__typeof_unqual__"}};
  // clang-format on
  for (size_t i = 0; i + 1 < tokens.size(); ++i) {
    Token& token = tokens[i];
    // Two square brackets can only open C23's attributes.
    if (token.is("[") && tokens[i + 1].is("[")) {
      token.kind = Kind::keyword;
      token.text = "__attribute__";
    }
    if (!token.is(Kind::identifier)) continue;
    if (tokens[i + 1].is("(") && kNewer.contains(token.text)) token.text = kNewer.at(token.text);
    if (token.text[0] == '_' && kAliases.contains(token.text)) token.text = kAliases.at(token.text);
    if (kKeywords.contains(token.text)) token.kind = Kind::keyword;
  }
}

}  // namespace xcc::c
