// What each operation of the NMOS 6502 does to the registers and to its operand byte, with no bus
// and no addressing. kind_of(op, mode) says which member function of Registers gives its meaning.
//
// D is machine integers in the simulator and terms in the verifier, so a choice that depends on
// data is a select, never an if.
#pragma once

#include "semantics/cpu/domain.h"
#include "semantics/cpu/opcodes.h"
#include "semantics/support/error.h"

namespace xcc::cpu {

template <Domain D>
struct Registers {
  using Bit = typename D::Bit;
  using Byte = typename D::Byte;
  using Word = typename D::Word;

  Byte a{}, x{}, y{}, s{};
  Bit c{}, z{}, i{}, d{}, v{}, n{};

  // Kind::read. PLA and PLP are here too, with the byte that they pull.
  void read(Op op, Byte operand) {
    switch (op) {
      case Op::lda:
      case Op::pla:
        return load(a, operand);
      case Op::ldx:
        return load(x, operand);
      case Op::ldy:
        return load(y, operand);
      case Op::and_:
        return load(a, a & operand);
      case Op::ora:
        return load(a, a | operand);
      case Op::eor:
        return load(a, a ^ operand);
      case Op::adc:
        return add(operand);
      case Op::sbc:
        return subtract(operand);
      case Op::cmp:
        return compare(a, operand);
      case Op::cpx:
        return compare(x, operand);
      case Op::cpy:
        return compare(y, operand);
      case Op::bit:
        return test_bits(operand);
      case Op::plp:
        return set_status(operand);
      case Op::nop:
        return;
      default:
        return read_undocumented(op, operand);
    }
  }

  // Kind::write: the byte that is stored. PHA and PHP are here too, with the byte that they push.
  Byte written(Op op) const {
    switch (op) {
      case Op::sta:
      case Op::pha:
        return a;
      case Op::stx:
      case Op::shx:
        return x;
      case Op::sty:
      case Op::shy:
        return y;
      case Op::sax:
      case Op::sha:
      case Op::tas:
        return a & x;
      case Op::php:
        return status(true);
      default:
        throw InternalError("not an operation that writes");
    }
  }

  // Kind::modify: the byte that is written back.
  Byte modify(Op op, Byte operand) {
    switch (op) {
      case Op::asl:
        return shift_left(operand, D::like(c, 0));
      case Op::rol:
        return shift_left(operand, c);
      case Op::lsr:
        return shift_right(operand, D::like(c, 0));
      case Op::ror:
        return shift_right(operand, c);
      case Op::inc:
        return flagged(operand + 1);
      case Op::dec:
        return flagged(operand - 1);
      case Op::slo:
        return modify_then_read(Op::asl, Op::ora, operand);
      case Op::rla:
        return modify_then_read(Op::rol, Op::and_, operand);
      case Op::sre:
        return modify_then_read(Op::lsr, Op::eor, operand);
      case Op::rra:
        return modify_then_read(Op::ror, Op::adc, operand);
      case Op::dcp:
        return modify_then_read(Op::dec, Op::cmp, operand);
      case Op::isc:
        return modify_then_read(Op::inc, Op::sbc, operand);
      default:
        throw InternalError("not an operation that modifies");
    }
  }

  // Kind::implied, with the accumulator forms of the shifts.
  void implied(Op op) {
    switch (op) {
      case Op::tax:
        return load(x, a);
      case Op::tay:
        return load(y, a);
      case Op::txa:
        return load(a, x);
      case Op::tya:
        return load(a, y);
      case Op::tsx:
        return load(x, s);
      case Op::inx:
        return load(x, x + 1);
      case Op::iny:
        return load(y, y + 1);
      case Op::dex:
        return load(x, x - 1);
      case Op::dey:
        return load(y, y - 1);
      case Op::clc:
        return set(c, false);
      case Op::sec:
        return set(c, true);
      case Op::cli:
        return set(i, false);
      case Op::sei:
        return set(i, true);
      case Op::cld:
        return set(d, false);
      case Op::sed:
        return set(d, true);
      case Op::clv:
        return set(v, false);
      case Op::nop:
        return;
      case Op::txs:
        s = x;
        return;
      default:
        a = modify(op, a);
    }
  }

  // Kind::branch.
  Bit is_taken(Op op) const {
    switch (op) {
      case Op::bcc:
        return !c;
      case Op::bcs:
        return c;
      case Op::bne:
        return !z;
      case Op::beq:
        return z;
      case Op::bpl:
        return !n;
      case Op::bmi:
        return n;
      case Op::bvc:
        return !v;
      case Op::bvs:
        return v;
      default:
        throw InternalError("not a branch");
    }
  }

  // The flags as they are pushed. Bit 4 tells BRK and PHP from an interrupt.
  Byte status(bool from_instruction) const {
    Byte packed = D::like(a, 0);
    for (const Bit flag : {n, v, D::like(c, 1), D::like(c, from_instruction ? 1 : 0), d, i, z, c}) {
      packed = D::shift_left(packed, flag);
    }
    return packed;
  }

  void set_status(Byte packed) {
    c = D::bit(packed, 0);
    z = D::bit(packed, 1);
    i = D::bit(packed, 2);
    d = D::bit(packed, 3);
    v = D::bit(packed, 6);
    n = D::bit(packed, 7);
  }

 private:
  // ANE and LXA mix A with a value that varies between chips. This is the commonest.
  static constexpr unsigned kUnstableBits = 0xEE;

  static void set(Bit& flag, bool value) { flag = D::like(flag, value ? 1 : 0); }

  static Word sum(Byte left, Byte right, Bit carry) {
    return D::widen(left) + D::widen(right) + D::from_bit(carry);
  }

  Byte flagged(Byte value) {
    z = value == 0;
    n = D::bit(value, 7);
    return value;
  }

  void load(Byte& target, Byte value) { target = flagged(value); }

  Byte shift_left(Byte value, Bit in) {
    c = D::bit(value, 7);
    return flagged(D::shift_left(value, in));
  }

  Byte shift_right(Byte value, Bit in) {
    c = D::bit(value, 0);
    return flagged(D::shift_right(value, in));
  }

  void test_bits(Byte operand) {
    z = (a & operand) == 0;
    v = D::bit(operand, 6);
    n = D::bit(operand, 7);
  }

  void compare(Byte left, Byte right) {
    const Word difference = sum(left, ~right, D::like(c, 1));
    c = D::bit(difference, 8);
    z = left == right;
    n = D::bit(difference, 7);
  }

  static Bit overflows(Byte left, Byte right, Byte result) {
    return D::bit(~(left ^ right) & (left ^ result), 7);
  }

  void add_binary(Byte operand) {
    const Word total = sum(a, operand, c);
    c = D::bit(total, 8);
    v = overflows(a, operand, D::low(total));
    load(a, D::low(total));
  }

  void add(Byte operand) {
    const Byte before = a;
    const Bit carry = c;
    add_binary(operand);
    if (D::is_known_clear(d)) return;

    // In decimal mode the NMOS part takes Z from the binary sum, and N and V from the sum before
    // its high digit is corrected.
    const Word low = sum(before & 0x0F, operand & 0x0F, carry);
    const Word low_carried = ((low + 6) & 0x0F) + 0x10;
    const Word total = D::widen(before & 0xF0) + D::widen(operand & 0xF0) +
                       D::select(D::above(low, 9), low_carried, low);
    const Word total_carried = total + 0x60;
    const Bit carries = D::above(total, 0x9F);
    n = D::select(d, D::bit(total, 7), n);
    v = D::select(d, overflows(before, operand, D::low(total)), v);
    c = D::select(d, carries, c);
    a = D::select(d, D::low(D::select(carries, total_carried, total)), a);
  }

  void subtract(Byte operand) {
    const Byte before = a;
    const Bit carry = c;
    add_binary(~operand);
    if (D::is_known_clear(d)) return;

    // Decimal mode keeps the binary flags, and takes 6 from each digit that borrowed.
    const Bit low_borrowed = !D::bit(sum(before & 0x0F, ~operand & 0x0F, carry), 4);
    const Byte low_fixed = (a & 0xF0) | ((a - 6) & 0x0F);
    a = D::select(d && low_borrowed, low_fixed, a);
    const Byte high_fixed = a - 0x60;
    a = D::select(d && !c, high_fixed, a);
  }

  Byte modify_then_read(Op first, Op second, Byte operand) {
    const Byte result = modify(first, operand);
    read(second, result);
    return result;
  }

  // AND and ROR, with flags and decimal corrections from the adder that the value passes through.
  void arr(Byte operand) {
    const Byte both = a & operand;
    load(a, D::shift_right(both, c));
    v = D::bit(a ^ both, 6);
    const Bit low_carries = D::above(D::widen(both & 0x0F), 4);
    const Bit high_carries = D::above(D::widen(both), 0x4F);
    c = D::select(d, high_carries, D::bit(a, 6));
    const Byte low_fixed = (a & 0xF0) | ((a + 6) & 0x0F);
    a = D::select(d && low_carries, low_fixed, a);
    const Byte high_fixed = a + 0x60;
    a = D::select(d && high_carries, high_fixed, a);
  }

  void read_undocumented(Op op, Byte operand) {
    switch (op) {
      case Op::lax:
        x = a = flagged(operand);
        return;
      case Op::las:
        s = x = a = flagged(s & operand);
        return;
      case Op::lxa:
        x = a = flagged((a | kUnstableBits) & operand);
        return;
      case Op::ane:
        return load(a, (a | kUnstableBits) & x & operand);
      case Op::alr:
        a = modify(Op::lsr, a & operand);
        return;
      case Op::arr:
        return arr(operand);
      case Op::anc:
        load(a, a & operand);
        c = n;
        return;
      case Op::sbx:
        compare(a & x, operand);
        x = (a & x) - operand;
        return;
      default:
        throw InternalError("not an operation that reads");
    }
  }
};

}  // namespace xcc::cpu
