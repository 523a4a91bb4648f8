#include "compiler/frontend/lexer/numbers.h"

#include <boost/multiprecision/cpp_int.hpp>

#include "semantics/support/error.h"

namespace xcc::c {

// Holds any product or shift of two 64-bit numbers.
using Exact = boost::multiprecision::int256_t;
using ir::Op;

static unsigned radix_of(std::string_view text) {
  if (text.starts_with("0x") || text.starts_with("0X") || text.starts_with('$')) return 16;
  if (text.starts_with("0b") || text.starts_with("0B")) return 2;
  return text.starts_with('0') ? 8 : 10;
}

bool is_floating_literal(std::string_view text) {
  return text.find_first_of(radix_of(text) == 16 ? ".pP" : ".eE") != std::string_view::npos;
}

static bool read_suffix(std::string_view suffix, IntegerLiteral& literal) {
  if (suffix.starts_with('u') || suffix.starts_with('U')) {
    literal.is_unsigned = true;
    suffix.remove_prefix(1);
  } else if (suffix.ends_with('u') || suffix.ends_with('U')) {
    literal.is_unsigned = true;
    suffix.remove_suffix(1);
  }
  literal.longs = suffix.size();
  return suffix.empty() || suffix == "l" || suffix == "L" || suffix == "ll" || suffix == "LL";
}

std::string plain_spelling(const Token& token) {
  std::string text(token.text);
  std::erase(text, '\'');
  if (token.is_in_xc()) std::erase(text, '_');
  return text;
}

// With one digit after its zeros, a number is the same in octal and in decimal.
static unsigned xc_radix_of(const Token& token, std::string_view text, Diagnostics& diagnostics) {
  if (radix_of(text) != 8) return radix_of(text);
  const std::string_view rest = text.substr(std::min(text.find_first_not_of('0'), text.size()));
  if (rest.size() < 2 || rest[1] > '9') return 10;
  diagnostics
      .error(token.location, "'{}' is ambiguous: it is octal in C, and decimal in xc", token.text)
      .note(fmt::format("write '{}' for the decimal number, or write the octal one in hex", rest));
  throw Abandoned{};
}

IntegerLiteral read_binary(Token digits, Diagnostics& diagnostics) {
  if (digits.text.find_first_not_of("01_") != std::string_view::npos) {
    diagnostics.fail(digits.location, "'%{}' is not a valid binary constant", digits.text);
  }
  const std::string text = fmt::format("0b{}", digits.text);
  digits.text = text;
  return read_integer(digits, diagnostics);
}

IntegerLiteral read_integer(const Token& token, Diagnostics& diagnostics) {
  const std::string text = plain_spelling(token);
  const unsigned radix = token.is_in_xc() ? xc_radix_of(token, text, diagnostics) : radix_of(text);
  const size_t prefix = text[0] == '$' ? 1 : radix == 16 || radix == 2 ? 2 : 0;
  const std::string_view body = std::string_view(text).substr(prefix);
  const std::string_view digits =
      body.substr(0, body.find_first_not_of(radix == 16 ? "0123456789abcdefABCDEF" : "0123456789"));
  IntegerLiteral literal{.is_decimal = radix == 10};
  if (digits.empty() || !read_suffix(body.substr(digits.size()), literal)) {
    diagnostics.fail(token.location, "'{}' is not a valid integer constant", token.text);
  }
  Exact value = 0;
  for (const char c : digits) {
    const unsigned digit = c <= '9' ? c - '0' : (c | 0x20) - 'a' + 10;
    if (digit >= radix) {
      diagnostics.fail(token.location, "invalid digit '{}' in a base-{} constant", c, radix);
    }
    value = value * radix + digit;
    if (value > UINT64_MAX) {
      diagnostics.fail(token.location, "integer constant is too large for any integer type");
    }
  }
  literal.value = static_cast<uint64_t>(value);
  return literal;
}

static Exact exact(Bits bits, bool is_signed) {
  return is_signed ? Exact(as_signed(bits.value, bits.width)) : Exact(bits.value);
}

static Exact compute(Op op, Bits left, Bits right, bool is_signed) {
  const Exact a = exact(left, is_signed), b = exact(right, is_signed);
  const auto bitwise = [&](Primitive primitive) {
    return exact(Integers::apply(primitive, left, right), is_signed);
  };
  // clang-format off
  switch (op) {
    case Op::add: case Op::ptr_add: return a + b;
    case Op::sub:                   return a - b;
    case Op::mul:                   return a * b;
    case Op::udiv: case Op::sdiv:   return a / b;
    case Op::urem: case Op::srem:   return a % b;
    case Op::eq:                    return a == b ? 1 : 0;
    case Op::ne:                    return a != b ? 1 : 0;
    case Op::ult: case Op::slt:     return a < b ? 1 : 0;
    case Op::ule: case Op::sle:     return a <= b ? 1 : 0;
    case Op::shl:                   return a * (uint64_t{1} << right.value);
    case Op::lshr:                  return bitwise(Primitive::lshr);
    case Op::ashr:                  return bitwise(Primitive::ashr);
    case Op::and_:                  return bitwise(Primitive::and_);
    case Op::or_:                   return bitwise(Primitive::or_);
    case Op::xor_:                  return bitwise(Primitive::xor_);
    default: throw InternalError("not an operator of C");
  }
  // clang-format on
}

std::optional<Folded> fold(Op op, Bits left, Bits right, bool is_signed) {
  if (ir::is_division(op) && right.value == 0) return std::nullopt;
  if (ir::is_shift(op) && right.value >= left.width) return std::nullopt;
  const Exact result = compute(op, left, right, is_signed);
  const auto magnitude = static_cast<uint64_t>(abs(result) & UINT64_MAX);
  const Bits wrapped = Integers::constant(left.width, result < 0 ? -magnitude : magnitude);
  // Shifting a one into the sign bit is an idiom, not a slip.
  const bool fits = exact(wrapped, true) == result || (op == Op::shl && result == wrapped.value);
  return Folded{wrapped.value, is_signed && !fits};
}

}  // namespace xcc::c
