#include "compiler/frontend/typing/floats.h"

#include <bit>
#include <cmath>
#include <cstdlib>
#include <limits>

#include "semantics/support/error.h"

namespace xcc::c {

using ir::Op;

static_assert(std::numeric_limits<double>::is_iec559);

static bool is_single(const Type& type) { return type.kind == TypeKind::float_; }

static double value_of(const Expr& constant) {
  if (!is_single(*constant.type)) return std::bit_cast<double>(constant.value);
  return std::bit_cast<float>(static_cast<uint32_t>(constant.value));
}

// Hosts differ in the NaN that they make, so there is just one.
uint64_t float_bits(double value, const Type& type) {
  if (std::isnan(value)) return is_single(type) ? 0x7FC0'0000 : 0x7FF8'0000'0000'0000;
  return is_single(type) ? std::bit_cast<uint32_t>(static_cast<float>(value))
                         : std::bit_cast<uint64_t>(value);
}

std::optional<FloatLiteral> read_float(std::string_view text) {
  const bool is_hex = text.starts_with("0x") || text.starts_with("0X");
  if (is_hex && text.find_first_of("pP") == std::string_view::npos) return std::nullopt;
  const char suffix = static_cast<char>(text.back() | 0x20);
  const Type* type = basic(suffix == 'f'   ? TypeKind::float_
                           : suffix == 'l' ? TypeKind::long_double
                                           : TypeKind::double_);
  const std::string digits(text.substr(0, text.size() - (type->kind != TypeKind::double_)));
  char* end = nullptr;
  const double value =
      is_single(*type) ? std::strtof(digits.c_str(), &end) : std::strtod(digits.c_str(), &end);
  if (*end != 0) return std::nullopt;
  return FloatLiteral{type, float_bits(value, *type), std::isinf(value)};
}

// A double has over twice the digits of a float, so rounding twice does no harm here.
uint64_t fold_floats(Op op, const Expr& left, const Expr& right) {
  const double a = value_of(left), b = value_of(right);
  // clang-format off
  switch (op) {
    case Op::add:  return float_bits(a + b, *left.type);
    case Op::sub:  return float_bits(a - b, *left.type);
    case Op::mul:  return float_bits(a * b, *left.type);
    case Op::udiv: return float_bits(a / b, *left.type);
    case Op::xor_: return left.value ^ right.value;
    case Op::eq:   return a == b;
    case Op::ne:   return a != b;
    case Op::ult:  return a < b;
    case Op::ule:  return a <= b;
    default: throw InternalError("not a floating operator");
  }
  // clang-format on
}

template <class Integer>
static uint64_t rounded(Integer number, const Type& type) {
  return float_bits(is_single(type) ? static_cast<float>(number) : static_cast<double>(number),
                    type);
}

uint64_t convert_float(const Expr& constant, const Type& type) {
  if (constant.type->is_integer()) {
    return constant.is_negative() ? rounded(constant.signed_value(), type)
                                  : rounded(constant.value, type);
  }
  const double value = value_of(constant);
  if (type.is_floating()) return float_bits(value, type);
  if (std::isnan(value)) return 0;
  const unsigned digits = type.width() - type.is_signed();
  const double limit = std::ldexp(1.0, static_cast<int>(digits));
  if (value >= limit) return low_mask(digits);
  if (value >= 0) return static_cast<uint64_t>(value);
  return type.is_signed() ? static_cast<int64_t>(std::max(value, -limit)) : 0;
}

}  // namespace xcc::c
