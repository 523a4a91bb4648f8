// The bit-vector operations from which every IR meaning is built, and their concrete domain.
#pragma once

#include <concepts>
#include <cstdint>

namespace xcc {

// Both operands have one width. Comparisons give one bit. All are total, as in SMT-LIB.
enum class Primitive : uint8_t {
  add,
  sub,
  mul,
  udiv,
  sdiv,
  urem,
  srem,
  and_,
  or_,
  xor_,
  shl,
  lshr,
  ashr,
  eq,
  ult,
  slt,
};

// Machine integers for the interpreter and the constant folder, terms for the prover.
template <class D>
concept BitDomain = requires(D& d, typename D::Value v, unsigned n, uint64_t bits, Primitive p) {
  { d.constant(n, bits) } -> std::same_as<typename D::Value>;
  { d.width(v) } -> std::convertible_to<unsigned>;
  { d.apply(p, v, v) } -> std::same_as<typename D::Value>;
  { d.extract(v, n, n) } -> std::same_as<typename D::Value>;  // lowest bit, width
  { d.concat(v, v) } -> std::same_as<typename D::Value>;      // low part, high part
  { d.sign_extend(v, n) } -> std::same_as<typename D::Value>;
  { d.select(v, v, v) } -> std::same_as<typename D::Value>;
};

constexpr uint64_t low_mask(unsigned width) {
  return width >= 64 ? ~uint64_t{0} : (uint64_t{1} << width) - 1;
}

constexpr int64_t as_signed(uint64_t bits, unsigned width) {
  return static_cast<int64_t>(bits << (64 - width)) >> (64 - width);
}

// From 1 to 64 bits. Those above the width are zero.
struct Bits {
  uint64_t value = 0;
  unsigned width = 0;
  bool operator==(const Bits&) const = default;
};

struct Integers {
  using Value = Bits;

  static constexpr Bits constant(unsigned width, uint64_t bits) {
    return {bits & low_mask(width), width};
  }
  static constexpr unsigned width(Bits v) { return v.width; }
  static constexpr Bits extract(Bits v, unsigned low, unsigned width) {
    return constant(width, v.value >> low);
  }
  static constexpr Bits concat(Bits low, Bits high) {
    return {low.value | high.value << low.width, low.width + high.width};
  }
  static constexpr Bits sign_extend(Bits v, unsigned width) {
    return constant(width, as_signed(v.value, v.width));
  }
  static constexpr Bits select(Bits condition, Bits yes, Bits no) {
    return condition.value != 0 ? yes : no;
  }

  static constexpr Bits apply(Primitive op, Bits left, Bits right) {
    const unsigned n = left.width;
    const uint64_t a = left.value, b = right.value;
    const int64_t sa = as_signed(a, n), sb = as_signed(b, n);
    switch (op) {
      case Primitive::add:
        return constant(n, a + b);
      case Primitive::sub:
        return constant(n, a - b);
      case Primitive::mul:
        return constant(n, a * b);
      case Primitive::udiv:
        return constant(n, b == 0 ? ~uint64_t{0} : a / b);
      case Primitive::urem:
        return constant(n, b == 0 ? a : a % b);
      case Primitive::sdiv:
        if (b == 0) return constant(n, sa < 0 ? 1 : ~uint64_t{0});
        return constant(n, sb == -1 ? -a : static_cast<uint64_t>(sa / sb));
      case Primitive::srem:
        if (b == 0) return left;
        return constant(n, sb == -1 ? 0 : static_cast<uint64_t>(sa % sb));
      case Primitive::and_:
        return {a & b, n};
      case Primitive::or_:
        return {a | b, n};
      case Primitive::xor_:
        return {a ^ b, n};
      case Primitive::shl:
        return constant(n, b >= n ? 0 : a << b);
      case Primitive::lshr:
        return constant(n, b >= n ? 0 : a >> b);
      case Primitive::ashr:
        return constant(n, sa >> (b >= n ? n - 1 : b));
      case Primitive::eq:
        return constant(1, a == b);
      case Primitive::ult:
        return constant(1, a < b);
      case Primitive::slt:
        return constant(1, sa < sb);
    }
    return {};
  }
};

// Cuts a value down to a width, or fills it up with zeros.
template <BitDomain D>
typename D::Value resize(D& d, typename D::Value v, unsigned width) {
  const unsigned have = d.width(v);
  if (have == width) return v;
  return have > width ? d.extract(v, 0, width) : d.concat(v, d.constant(width - have, 0));
}

template <BitDomain D>
typename D::Value invert(D& d, typename D::Value v) {
  return d.apply(Primitive::xor_, v, d.constant(d.width(v), ~uint64_t{0}));
}

}  // namespace xcc
