// What each pure IR operation computes, and when it is defined, written once for every domain.
//
// A pointer is 47 bits: an address, and above it a tag that names its object. Tag 0 is "wild": such
// a pointer reaches exposed objects and absolute addresses. A byte of memory is a 39-bit cell: its
// data, and the tag of the pointer that it was stored as part of.
#pragma once

#include <span>

#include "semantics/domain/bits.h"
#include "semantics/ir/ir.h"
#include "semantics/support/error.h"

namespace xcc::ir {

inline constexpr unsigned kAddressBits = 16, kTagBits = 31, kCellBits = 8 + kTagBits;

constexpr unsigned domain_width(Type type) {
  return type.is_pointer ? kAddressBits + kTagBits : type.width;
}

// A multiplication with an `imm` scales an index, and is undefined if that lies further from 0. The
// limit lets an index reach 60 KB either way, which is more than an object can have. Where the size
// is a power of two none is needed, since an offset that wraps still falls on an element's border.
constexpr uint16_t index_limit(uint32_t element_size) {
  return (element_size & (element_size - 1)) == 0 ? 0 : 0xF000 / element_size;
}

template <BitDomain D>
class Meaning {
  using V = typename D::Value;
  using P = Primitive;

 public:
  explicit Meaning(D& domain) : d_(domain) {}

  V address_of(V pointer) const { return d_.extract(pointer, 0, kAddressBits); }
  V tag_of(V pointer) const { return d_.extract(pointer, kAddressBits, kTagBits); }
  V wild() const { return d_.constant(kTagBits, 0); }
  V advance(V pointer, V distance) const {
    return d_.concat(d_.apply(P::add, address_of(pointer), distance), tag_of(pointer));
  }
  V advance_by(V pointer, uint64_t distance) const {
    return advance(pointer, d_.constant(kAddressBits, distance));
  }

  // Where a load or store goes, given all of its operands.
  V accessed(const Inst& access, std::span<const V> operands) const {
    const V pointer = advance_by(operands[access.pointer_position()], access.imm);
    return access.index() ? advance(pointer, resize(d_, operands.back(), kAddressBits)) : pointer;
  }

  V cell_of(Type type, V value, unsigned byte) const {
    return d_.concat(d_.extract(value, 8 * byte, 8), type.is_pointer ? tag_of(value) : wild());
  }

  // A pointer put together from bytes of different origins is wild.
  V from_cells(Type type, std::span<const V> cells) const {
    V value = d_.extract(cells[0], 0, 8);
    for (const V cell : cells.subspan(1)) value = d_.concat(value, d_.extract(cell, 0, 8));
    if (!type.is_pointer) return value;
    const V tag = d_.extract(cells[0], 8, kTagBits);
    const V agree = d_.apply(P::eq, tag, d_.extract(cells[1], 8, kTagBits));
    return d_.concat(value, d_.select(agree, tag, wild()));
  }

  // One bit: whether a pure operation is defined on these operands.
  V is_defined(const Inst& inst, std::span<const V> in) const {
    if (is_division(inst.op)) return invert(d_, d_.apply(P::eq, in[1], like(in[1], 0)));
    if (is_shift(inst.op) && inst.type.width <= low_mask(d_.width(in[1]))) {
      return d_.apply(P::ult, in[1], like(in[1], inst.type.width));
    }
    if (inst.op == Op::mul && inst.imm != 0) {
      const V shifted = d_.apply(P::add, in[0], like(in[0], inst.imm));
      return d_.apply(P::ult, shifted, like(in[0], 2 * inst.imm + 1));
    }
    return d_.constant(1, 1);
  }

  // `pointer_to` gives the pointer to the start of a symbol.
  template <class PointerTo>
  V evaluate(const Inst& inst, std::span<const V> in, PointerTo&& pointer_to) const {
    const unsigned width = domain_width(inst.type);
    const auto binary = [&](P op) { return d_.apply(op, in[0], in[1]); };
    // A count that is defined fits a byte.
    const auto shift = [&](P op) {
      return d_.apply(op, in[0], resize(d_, resize(d_, in[1], 8), width));
    };
    const auto named = [&] { return advance_by(pointer_to(inst.symbol), inst.imm); };
    switch (inst.op) {
      case Op::constant:
        return d_.constant(width, inst.imm);
      case Op::address:
        return named();
      case Op::address_low:
        return d_.extract(named(), 0, 8);
      case Op::address_high:
        return d_.extract(named(), 8, 8);
      case Op::add:
        return binary(P::add);
      case Op::sub:
        return binary(P::sub);
      case Op::mul:
        return binary(P::mul);
      case Op::udiv:
        return binary(P::udiv);
      case Op::sdiv:
        return binary(P::sdiv);
      case Op::urem:
        return binary(P::urem);
      case Op::srem:
        return binary(P::srem);
      case Op::and_:
        return binary(P::and_);
      case Op::or_:
        return binary(P::or_);
      case Op::xor_:
        return binary(P::xor_);
      case Op::shl:
        return shift(P::shl);
      case Op::lshr:
        return shift(P::lshr);
      case Op::ashr:
        return shift(P::ashr);
      case Op::eq:
        return compare(P::eq, in[0], in[1]);
      case Op::ne:
        return invert(d_, compare(P::eq, in[0], in[1]));
      case Op::ult:
        return compare(P::ult, in[0], in[1]);
      case Op::ule:
        return invert(d_, compare(P::ult, in[1], in[0]));
      case Op::slt:
        return compare(P::slt, in[0], in[1]);
      case Op::sle:
        return invert(d_, compare(P::slt, in[1], in[0]));
      case Op::zext:
        return resize(d_, in[0], width);
      case Op::sext:
        return d_.sign_extend(in[0], width);
      case Op::extract:
        return d_.extract(in[0], inst.imm, width);
      case Op::concat: {
        V joined = in[0];
        for (const V part : in.subspan(1)) joined = d_.concat(joined, part);
        return joined;
      }
      case Op::select:
        if (!inst.type.is_pointer) return d_.select(in[0], in[1], in[2]);
        return d_.concat(d_.select(in[0], address_of(in[1]), address_of(in[2])),
                         d_.select(in[0], tag_of(in[1]), tag_of(in[2])));
      case Op::ptr_add:
        return advance(in[0], in[1]);
      case Op::to_int:
        return address_of(in[0]);
      case Op::to_ptr:
        return d_.concat(in[0], inst.symbol ? tag_of(pointer_to(inst.symbol)) : wild());
      case Op::adc:
        return d_.extract(sum(in[0], in[1], in[2]), 0, 8);
      case Op::adc_carry:
        return d_.extract(sum(in[0], in[1], in[2]), 8, 1);
      case Op::sbc:
        return d_.extract(sum(in[0], invert(d_, in[1]), in[2]), 0, 8);
      case Op::sbc_carry:
        return d_.extract(sum(in[0], invert(d_, in[1]), in[2]), 8, 1);
      case Op::sbc_less: {
        // Flipping the sign bits turns the signed order into the unsigned one.
        const V a = d_.apply(P::xor_, in[0], like(in[0], 0x80));
        const V not_b = d_.apply(P::xor_, in[1], like(in[1], 0x7F));
        return invert(d_, d_.extract(sum(a, not_b, in[2]), 8, 1));
      }
      case Op::rol:
        return d_.concat(in[1], d_.extract(in[0], 0, 7));
      case Op::ror:
        return d_.concat(d_.extract(in[0], 1, 7), in[1]);
      default:
        throw InternalError("only pure operations can be evaluated");
    }
  }

 private:
  V like(V model, uint64_t bits) const { return d_.constant(d_.width(model), bits); }

  V compare(P op, V a, V b) const {
    // No integer type is as wide as a pointer is here.
    if (d_.width(a) == domain_width(kPtr)) return d_.apply(op, address_of(a), address_of(b));
    return d_.apply(op, a, b);
  }

  V sum(V a, V b, V carry) const {
    const V both = d_.apply(P::add, resize(d_, a, 16), resize(d_, b, 16));
    return d_.apply(P::add, both, resize(d_, carry, 16));
  }

  D& d_;
};

}  // namespace xcc::ir
