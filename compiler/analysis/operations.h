// The kinds of operation that passes ask about, beyond those of ir.h.
#pragma once

#include <algorithm>

#include "semantics/ir/ir.h"

namespace xcc {

constexpr bool is_bitwise(ir::Op op) {
  return op == ir::Op::and_ || op == ir::Op::or_ || op == ir::Op::xor_;
}
constexpr bool is_extension(ir::Op op) { return op == ir::Op::zext || op == ir::Op::sext; }

// Of the first two operands.
constexpr bool is_commutative(ir::Op op) {
  using enum ir::Op;
  return op == add || op == mul || is_bitwise(op) || op == eq || op == ne || op == adc ||
         op == adc_carry;
}

// What does the same on operands that are not negative.
constexpr ir::Op unsigned_form(ir::Op op) {
  using enum ir::Op;
  for (const auto& [with_sign, without] :
       {std::pair{slt, ult}, {sle, ule}, {sdiv, udiv}, {srem, urem}, {ashr, lshr}, {sext, zext}}) {
    if (op == with_sign) return without;
  }
  return op;
}

constexpr bool heeds_sign(ir::Op op) { return unsigned_form(op) != op; }
constexpr bool is_quotient(ir::Op op) { return op == ir::Op::udiv || op == ir::Op::sdiv; }
constexpr bool is_equality(ir::Op op) { return op == ir::Op::eq || op == ir::Op::ne; }
constexpr bool is_order(ir::Op op) { return ir::is_comparison(op) && !is_equality(op); }
constexpr bool is_strict_order(ir::Op op) { return op == ir::Op::ult || op == ir::Op::slt; }

// It runs code that is not in the function.
constexpr bool is_opaque(ir::Op op) { return ir::is_call(op) || op == ir::Op::inline_asm; }
constexpr bool may_store(ir::Op op) { return op == ir::Op::store || is_opaque(op); }

// Whether the operation is pure, and defined whatever its variable operands hold.
inline bool is_always_defined(const ir::Function& fn, const ir::Inst& inst) {
  if (inst.op == ir::Op::mul) return inst.imm == 0;
  if (!is_division(inst.op) && !is_shift(inst.op)) return is_pure(inst.op);
  const auto right = fn.known(inst.operands[1]);
  return right && (is_division(inst.op) ? *right != 0 : *right < inst.type.width);
}

inline bool has_operation(const ir::Function& fn, ir::Op op) {
  return std::ranges::find(fn.values, op, &ir::Inst::op) != fn.values.end();
}

// A byte can index this many elements. An object of no more bytes is called small.
inline constexpr unsigned kByteValues = 256;

}  // namespace xcc
