#include "compiler/frontend/preprocessor/embed.h"

#include <array>

#include "compiler/frontend/preprocessor/condition.h"
#include "compiler/frontend/source/limits.h"

namespace xcc::c {
namespace {

using Parameters = std::map<std::string_view, Tokens>;

class ParameterReader : TokenReader {
 public:
  using TokenReader::TokenReader;

  // parameters: (("limit" | "prefix" | "suffix" | "if_empty") "(" balanced-token* ")")*
  Parameters parameters() {
    Parameters found;
    while (!at_end()) {
      if (!accept("limit") && !accept("prefix") && !accept("suffix") && !accept("if_empty")) {
        expected("'limit', 'prefix', 'suffix' or 'if_empty'");
      }
      const auto [entry, is_new] = found.try_emplace(previous().text);
      if (!is_new) diagnostics_.fail(previous().location, "'{}' is given twice", entry->first);
      expect("(");
      const Token* first = &peek();
      if (!skip_group(")")) expected("')'");
      entry->second.assign(first, &previous());
    }
    return found;
  }
};

std::string_view spelling_of(uint8_t byte) {
  static const auto kSpellings = [] {
    std::array<std::string, 256> spellings;
    for (size_t i = 0; i < spellings.size(); ++i) spellings[i] = std::to_string(i);
    return spellings;
  }();
  return kSpellings[byte];
}

}  // namespace

Tokens embedded_tokens(std::string_view bytes, Tokens parameters, Location where,
                       const MacroExpander& macros, Diagnostics& diagnostics) {
  Parameters given = ParameterReader(std::move(parameters), diagnostics).parameters();
  if (given.contains("limit")) {
    given["limit"].push_back({.location = where});
    bytes = bytes.substr(0, evaluate_condition(given["limit"], macros, diagnostics));
  }
  if (bytes.empty()) return given["if_empty"];
  if (bytes.size() > kMaxObjectSize) {
    diagnostics.fatal(where, "the file is too large: the limit is {} bytes", kMaxObjectSize);
  }
  Tokens tokens = given["prefix"];
  for (const uint8_t byte : bytes) {
    tokens.push_back({.kind = Token::Kind::number, .text = spelling_of(byte), .location = where});
    tokens.push_back({.kind = Token::Kind::punctuator, .text = ",", .location = where});
  }
  tokens.pop_back();
  tokens.insert(tokens.end(), given["suffix"].begin(), given["suffix"].end());
  return tokens;
}

}  // namespace xcc::c
