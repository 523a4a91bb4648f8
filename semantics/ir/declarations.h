// What the text forms of the IR and of machine code share: the version, files, symbols and entry.
#pragma once

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "semantics/ir/lexer.h"
#include "semantics/ir/symbol.h"

namespace xcc::ir {

// In the order of Function::Kind.
inline constexpr auto kFunctionKindNames =
    std::to_array<std::string_view>({"ordinary", "interrupt", "vbi", "naked"});

template <class Range, class Show>
std::string join(const Range& items, Show show) {
  std::string text;
  for (const auto& item : items) text += (text.empty() ? "" : ", ") + show(item);
  return text;
}

std::string quote(std::string_view text);
std::string show_symbol(const SymbolTable& symbols, SymbolId id, int64_t offset = 0);
std::string show_line(SourceLine where);
std::string show_number(uint64_t bits);
std::string show_declarations(const SymbolTable& symbols, const std::vector<std::string>& files,
                              SymbolId entry);

template <class Enum, class Names>
std::optional<Enum> keyword(const Token& token, const Names& names) {
  const auto found = std::ranges::find(names, token.text);
  if (token.kind != Token::Kind::word || found == names.end()) return std::nullopt;
  return static_cast<Enum>(found - names.begin());
}

class DeclarationParser {
 protected:
  // Reads the first line, which names the form and its version.
  DeclarationParser(std::string_view text, const std::string& file, std::string_view form,
                    unsigned version);

  // A file, a symbol or the entry.
  void declaration();

  const std::string& string();
  SymbolId symbol();
  uint64_t addend(unsigned width);
  SourceLine source_line();

  template <class Item>
  void list(std::string_view open, std::string_view close, Item item) {
    in_.expect(open);
    if (in_.accept(close)) return;
    do item();
    while (in_.accept(","));
    in_.expect(close);
  }

  Lexer in_;
  SymbolTable symbols_;
  std::vector<std::string> files_;
  SymbolId entry_;

 private:
  void declare_symbols();
  void attribute(Symbol& declared);

  std::map<std::string, SymbolId> ids_;
};

}  // namespace xcc::ir
