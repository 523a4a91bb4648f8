// Floating constants, held as IEEE binary32 or binary64 bits. They are worked out on the host,
// which rounds as the library does: to nearest, ties to even.
#pragma once

#include "compiler/frontend/ast/ast.h"

namespace xcc::c {

struct FloatLiteral {
  const Type* type = nullptr;
  uint64_t bits = 0;
  bool overflowed = false;
};

// Nothing if the text is malformed.
std::optional<FloatLiteral> read_float(std::string_view text);

inline uint64_t sign_bit(const Type& type) { return uint64_t{1} << (type.width() - 1); }

uint64_t float_bits(double value, const Type& type);

// Arithmetic gives the operands' type, and a comparison 0 or 1.
uint64_t fold_floats(ir::Op op, const Expr& left, const Expr& right);

// Between arithmetic types, of which one is floating. An integer saturates, and NaN gives it 0.
uint64_t convert_float(const Expr& constant, const Type& type);

}  // namespace xcc::c
