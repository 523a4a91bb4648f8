// An operator may spoil some bytes, as a carry out of an address does. That does no harm if a
// mask or a cast drops them later.
#include "compiler/frontend/ast/static_bytes.h"

#include <algorithm>
#include <bit>
#include <span>

namespace xcc::c {
namespace {

using ir::Op;
using Kind = Expr::Kind;
using Byte = std::optional<StaticByte>;  // none if it is spoilt
using Bytes = std::vector<Byte>;

Byte number(uint64_t bits) { return StaticByte{{nullptr, bits & 0xFF}}; }
bool is_number(const Byte& byte) { return byte && !byte->value.base; }

Bytes halves_of(StaticValue address) { return {StaticByte{address}, StaticByte{address, true}}; }

// What lies beyond the highest byte.
Byte extension_of(const Bytes& bytes, const Type& type) {
  if (!type.is_signed()) return number(0);
  if (!is_number(bytes.back())) return std::nullopt;
  return number(bytes.back()->value.bits < 0x80 ? 0 : 0xFF);
}

Byte masked(Op op, const Byte& a, const Byte& b) {
  if (!is_number(b)) return is_number(a) ? masked(op, b, a) : std::nullopt;
  const uint64_t mask = b->value.bits, neutral = op == Op::and_ ? 0xFF : 0;
  if (is_number(a)) return number(op == Op::and_ ? a->value.bits & mask : a->value.bits | mask);
  return mask == neutral ? a : mask == (neutral ^ 0xFF) ? b : std::nullopt;
}

Bytes sum(const Bytes& bytes, uint64_t addend) {
  if (addend == 0) return bytes;
  if (!bytes[0] || is_number(bytes[0])) return {};
  StaticByte first = *bytes[0];
  first.value.bits = (first.value.bits + (first.is_high ? addend << 8 : addend)) & 0xFFFF;
  const bool is_whole = bytes.size() > 1 && bytes[1] && make_address(*bytes[0], *bytes[1]);
  return is_whole ? halves_of(first.value) : Bytes{first};
}

// By whole bytes.
Bytes shifted(Op op, Bytes bytes, uint64_t count, const Type& type) {
  if (count % 8 != 0 || count >= type.width()) return {};
  if (op == Op::shl) {
    bytes.insert(bytes.begin(), count / 8, number(0));
  } else {
    bytes.resize(bytes.size() + count / 8, extension_of(bytes, type));
    bytes.erase(bytes.begin(), bytes.end() - type.size());
  }
  return bytes;
}

Bytes with_constant(Op op, Bytes bytes, const Expr& constant, const Type& type) {
  if (op == Op::add || op == Op::ptr_add) return sum(bytes, constant.value);
  if (op == Op::sub) return sum(bytes, -constant.value);
  if (ir::is_shift(op)) return shifted(op, bytes, constant.value, type);
  if (!std::has_single_bit(constant.value) || constant.is_negative()) return {};
  const unsigned count = std::countr_zero(constant.value);
  if (op == Op::mul) return shifted(Op::shl, bytes, count, type);
  if (!ir::is_division(op) || count % 8 != 0) return {};
  const Byte sign = extension_of(bytes, type);
  const bool may_be_negative = !sign || sign->value.bits != 0;
  if (op == Op::udiv || op == Op::sdiv)
    return may_be_negative ? Bytes{} : shifted(Op::lshr, bytes, count, type);
  bytes.resize(count / 8);
  if (!may_be_negative) bytes.resize(type.size(), number(0));
  return bytes;
}

Bytes bytes_of(const Expr& expr);

// The bytes that it leaves off the end are spoilt.
Bytes lowest_bytes_of(const Expr& expr) {
  const Type& type = *expr.type;
  if (const std::optional<StaticValue> whole = static_value(expr)) {
    if (whole->base) return halves_of(*whole);
    Bytes bytes;
    for (unsigned at = 0; at < type.width(); at += 8) bytes.push_back(number(whole->bits >> at));
    return bytes;
  }
  const auto is_integral = [](const Type& any) { return any.is_integer() || any.is_pointer(); };
  if ((!expr.is(Kind::convert) && !expr.is(Kind::binary)) || !is_integral(type) || type.is_bool() ||
      !is_integral(*expr[0].type))
    return {};
  Bytes bytes = bytes_of(expr[0]);
  if (expr.is(Kind::convert)) {
    bytes.resize(type.size(), extension_of(bytes, *expr[0].type));
    return bytes;
  }
  if (expr.op == Op::and_ || expr.op == Op::or_) {
    const Bytes other = bytes_of(expr[1]);
    for (size_t i = 0; i < bytes.size(); ++i) bytes[i] = masked(expr.op, bytes[i], other[i]);
    return bytes;
  }
  if (expr[1].is(Kind::constant)) return with_constant(expr.op, bytes, expr[1], type);
  const bool commutes = expr[0].is(Kind::constant) && (expr.op == Op::add || expr.op == Op::mul);
  return commutes ? with_constant(expr.op, bytes_of(expr[1]), expr[0], type) : Bytes{};
}

// A mask can hide an operand's value, but it would not hide the effects of finding that.
bool has_only_addresses_and_numbers(const Expr& expr) {
  if (static_value(expr)) return true;
  return (expr.is(Kind::convert) || expr.is(Kind::binary)) &&
         std::ranges::all_of(
             expr.operands, [](const Expr* each) { return has_only_addresses_and_numbers(*each); });
}

Bytes bytes_of(const Expr& expr) {
  Bytes bytes = lowest_bytes_of(expr);
  bytes.resize(expr.type->size());
  return bytes;
}

}  // namespace

bool make_address(const StaticByte& low, const StaticByte& high) {
  return low.value.base && !low.is_high && high.is_high && low.value.base == high.value.base &&
         low.value.bits == high.value.bits;
}

std::optional<std::vector<StaticByte>> static_bytes(const InitialItem& item) {
  const BitRange bits = item.part.bits;
  if (bits.first != 0 || bits.width % 8 != 0 || !has_only_addresses_and_numbers(*item.value))
    return std::nullopt;
  const Bytes bytes = bytes_of(*item.value);
  std::vector<StaticByte> known;
  for (const Byte& byte : std::span(bytes).first(item.part.size())) {
    if (!byte) return std::nullopt;
    known.push_back(*byte);
  }
  return known;
}

bool is_static(const InitialItem& item) {
  return !item.value || item.value->is(Kind::constant) || static_bytes(item);
}

}  // namespace xcc::c
