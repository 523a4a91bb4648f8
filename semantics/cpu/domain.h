// The values that the 6502's instructions are written over: machine integers, or any BitDomain.
#pragma once

#include <concepts>
#include <cstdint>

#include "semantics/domain/bits.h"

namespace xcc::cpu {

// Bytes and words have + - & | ^ ~ and ==, with each other or with a literal on the right. Bits
// have ! && || and ==. `Native` says what each function does.
template <class D>
concept Domain = requires(typename D::Bit bit, typename D::Byte byte, typename D::Word word) {
  { D::like(byte, 0) } -> std::same_as<typename D::Byte>;
  { D::select(bit, word, word) } -> std::same_as<typename D::Word>;
  { D::widen(byte) } -> std::same_as<typename D::Word>;
  { D::low(word) } -> std::same_as<typename D::Byte>;
  { D::bit(byte, 0) } -> std::same_as<typename D::Bit>;
};

struct Native {
  using Bit = bool;
  using Byte = uint8_t;
  using Word = uint16_t;

  // A constant of the model's type.
  template <class T>
  static constexpr T like(T /*model*/, unsigned bits) {
    return static_cast<T>(bits);
  }
  template <class T>
  static constexpr T select(Bit condition, T yes, T no) {
    return condition ? yes : no;
  }
  // True only if the bit is certainly 0. It may save work, but must not change a result.
  static constexpr bool is_known_clear(Bit bit) { return !bit; }

  static constexpr Word widen(Byte byte) { return byte; }
  static constexpr Word from_bit(Bit bit) { return bit ? 1 : 0; }
  static constexpr Word sign_extend(Byte byte) { return static_cast<Word>(as_signed(byte, 8)); }
  static constexpr Word join(Byte low, Byte high) { return low | high << 8; }
  static constexpr Byte low(Word word) { return word & 0xFF; }
  static constexpr Byte high(Word word) { return word >> 8; }
  static constexpr Bit bit(unsigned value, unsigned position) {
    return (value >> position & 1) != 0;
  }
  static constexpr Bit above(Word word, unsigned limit) { return word > limit; }
  static constexpr Byte shift_left(Byte byte, Bit in) { return byte << 1 | from_bit(in); }
  static constexpr Byte shift_right(Byte byte, Bit in) { return byte >> 1 | from_bit(in) << 7; }
};

// A value of a BitDomain, with its width in its type and with operators.
template <BitDomain B, unsigned Width>
struct Sized {
  B* domain = nullptr;
  typename B::Value value{};

  Sized like(unsigned bits) const { return {domain, domain->constant(Width, bits)}; }
  template <unsigned Result = Width>
  Sized<B, Result> apply(Primitive op, Sized other) const {
    return {domain, domain->apply(op, value, other.value)};
  }
  template <unsigned Result>
  Sized<B, Result> extract(unsigned lowest) const {
    return {domain, domain->extract(value, lowest, Result)};
  }
  template <unsigned High>
  Sized<B, Width + High> below(Sized<B, High> high) const {
    return {domain, domain->concat(value, high.value)};
  }

  Sized operator+(Sized other) const { return apply(Primitive::add, other); }
  Sized operator-(Sized other) const { return apply(Primitive::sub, other); }
  Sized operator&(Sized other) const { return apply(Primitive::and_, other); }
  Sized operator|(Sized other) const { return apply(Primitive::or_, other); }
  Sized operator^(Sized other) const { return apply(Primitive::xor_, other); }
  Sized<B, 1> operator==(Sized other) const { return apply<1>(Primitive::eq, other); }
  Sized operator~() const { return {domain, invert(*domain, value)}; }

  Sized operator+(unsigned bits) const { return *this + like(bits); }
  Sized operator-(unsigned bits) const { return *this - like(bits); }
  Sized operator&(unsigned bits) const { return *this & like(bits); }
  Sized operator|(unsigned bits) const { return *this | like(bits); }
  Sized<B, 1> operator==(unsigned bits) const { return *this == like(bits); }

  Sized operator!() const
    requires(Width == 1)
  {
    return ~*this;
  }
  Sized operator&&(Sized other) const
    requires(Width == 1)
  {
    return *this & other;
  }
  Sized operator||(Sized other) const
    requires(Width == 1)
  {
    return *this | other;
  }
};

// Any BitDomain as a CPU domain. Wrap a value as `Over<B>::Byte{&domain, value}`.
template <BitDomain B>
struct Over {
  using Bit = Sized<B, 1>;
  using Byte = Sized<B, 8>;
  using Word = Sized<B, 16>;

  template <class T>
  static T like(T model, unsigned bits) {
    return model.like(bits);
  }
  template <class T>
  static T select(Bit condition, T yes, T no) {
    return {yes.domain, yes.domain->select(condition.value, yes.value, no.value)};
  }
  static bool is_known_clear(Bit bit) { return bit.value == bit.like(0).value; }

  static Word widen(Byte byte) { return {byte.domain, resize(*byte.domain, byte.value, 16)}; }
  static Word from_bit(Bit bit) { return {bit.domain, resize(*bit.domain, bit.value, 16)}; }
  static Word sign_extend(Byte byte) {
    return {byte.domain, byte.domain->sign_extend(byte.value, 16)};
  }
  static Word join(Byte low, Byte high) { return low.below(high); }
  static Byte low(Word word) { return word.template extract<8>(0); }
  static Byte high(Word word) { return word.template extract<8>(8); }
  template <unsigned Width>
  static Bit bit(Sized<B, Width> value, unsigned position) {
    return value.template extract<1>(position);
  }
  static Bit above(Word word, unsigned limit) {
    return word.like(limit).template apply<1>(Primitive::ult, word);
  }
  static Byte shift_left(Byte byte, Bit in) { return in.below(byte.template extract<7>(0)); }
  static Byte shift_right(Byte byte, Bit in) { return byte.template extract<7>(1).below(in); }
};

}  // namespace xcc::cpu
