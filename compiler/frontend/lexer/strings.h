// The values of character constants and string literals.
#pragma once

#include "compiler/frontend/lexer/token.h"

namespace xcc::c {

struct StringLiteral {
  unsigned unit_bits = 8;       // 16 after L and u, 32 after U
  std::vector<uint32_t> units;  // without the closing zero

  std::string bytes() const { return {units.begin(), units.end()}; }
};

// Joins adjacent literals.
StringLiteral read_string(std::span<const Token> pieces, Diagnostics& diagnostics);

struct CharacterConstant {
  unsigned unit_bits = 8;
  uint32_t value = 0;
};

CharacterConstant read_character(const Token& token, Diagnostics& diagnostics);

// The string literal that stands for this text.
std::string quote(std::string_view text);

}  // namespace xcc::c
