// Integer literals and constant arithmetic. Both are worked out exactly and then cut to size, which
// is how overflow is seen.
#pragma once

#include <optional>

#include "compiler/frontend/lexer/token.h"
#include "semantics/domain/bits.h"
#include "semantics/ir/ir.h"

namespace xcc::c {

struct IntegerLiteral {
  uint64_t value = 0;
  bool is_decimal = true;
  bool is_unsigned = false;
  unsigned longs = 0;  // how many times its suffix says L
};

bool is_floating_literal(std::string_view text);
// The spelling of a number without the underscores that the dialect allows in it.
std::string plain_spelling(const Token& token);
IntegerLiteral read_integer(const Token& token, Diagnostics& diagnostics);
// The digits that follow the dialect's `%`.
IntegerLiteral read_binary(Token digits, Diagnostics& diagnostics);

struct Folded {
  uint64_t bits = 0;
  bool overflowed = false;  // signed arithmetic wrapped
};

// Nothing if the operation is undefined. `is_signed` is that of the left operand.
std::optional<Folded> fold(ir::Op op, Bits left, Bits right, bool is_signed);

}  // namespace xcc::c
