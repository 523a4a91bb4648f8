#include "compiler/backend/bytes/builder.h"

#include <algorithm>
#include <bit>

#include "compiler/analysis/operations.h"
#include "compiler/passes/editing/fold.h"

namespace xcc::backend {

using namespace ir;

static constexpr unsigned kDeepestLook = 8;

ValueId ByteBuilder::make(Inst inst) {
  if (const ValueId simpler = simplify(inst)) return simpler;
  if (std::exchange(block_, editor_.block()) != editor_.block()) made_.clear();
  ValueId& id = made_[{inst.op, inst.type, inst.imm, inst.symbol, inst.operands}];
  if (!id) id = editor_.emit(std::move(inst));
  return id;
}

ValueId ByteBuilder::make(Op op, std::vector<ValueId> operands) {
  Type type = fn_[operands[op == Op::select ? 1 : 0]].type;
  if (is_extension(op)) type = kI8;
  if (is_comparison(op) || op == Op::adc_carry || op == Op::sbc_carry || op == Op::sbc_less)
    type = kI1;
  return make({.op = op, .type = type, .operands = std::move(operands)});
}

ValueId ByteBuilder::bit_of(ValueId value, unsigned position) {
  return make({.op = Op::extract, .type = kI1, .operands = {value}, .imm = position});
}

unsigned ByteBuilder::possible_bits(ValueId value, unsigned depth) const {
  const Inst& inst = fn_[value];
  if (inst.op == Op::constant) return static_cast<unsigned>(inst.imm);
  if (inst.type == kI1 || inst.op == Op::zext) return 1;
  if (depth >= kDeepestLook) return 0xFF;
  // A fork counts for more, which keeps the whole look short.
  const auto of = [&](size_t i, unsigned cost = 3) {
    return possible_bits(inst.operands[i], depth + cost);
  };
  switch (inst.op) {
    case Op::and_:
      return of(0) & of(1);
    case Op::or_:
    case Op::xor_:
      return of(0) | of(1);
    case Op::rol:
      return (of(0, 1) << 1 | of(1)) & 0xFF;
    case Op::ror:
      return of(0, 1) >> 1 | of(1) << 7;
    case Op::adc: {
      const unsigned left = of(0), right = of(1), carry = of(2);
      const unsigned zeros = std::countr_zero(left | right | carry | 0x100);
      return (std::bit_ceil(left + right + carry + 1) - 1) >> zeros << zeros & 0xFF;
    }
    default:
      return 0xFF;
  }
}

ValueId ByteBuilder::widened_bit(ValueId value) const {
  return fn_[value].op == Op::zext ? fn_[value].operands[0] : ValueId{};
}

ValueId ByteBuilder::simplify(const Inst& inst) {
  if (!is_pure(inst.op) || inst.type.width > 8) return {};
  if (const ValueId constant = fold(fn_, inst, inst.operands)) return constant;
  const std::vector<ValueId>& in = inst.operands;
  if (is_commutative(inst.op) && fn_.known(in[0]) && !fn_.known(in[1])) {
    Inst swapped = inst;
    std::swap(swapped.operands[0], swapped.operands[1]);
    return make(std::move(swapped));
  }
  switch (inst.op) {
    case Op::and_:
    case Op::or_:
    case Op::xor_:
      return simplify_logic(inst);
    case Op::adc:
    case Op::adc_carry:
      return simplify_addition(inst);
    case Op::sbc:
    case Op::sbc_carry:
    case Op::sbc_less:
      return simplify_subtraction(inst);
    case Op::extract:
      return simplify_extract(inst);
    case Op::eq:
    case Op::ne:
      return simplify_equality(inst);
    case Op::rol:
      if (is_filled_with(in[0], in[1])) return in[0];
      return (possible_bits(in[0]) & 0x7F) == 0 ? make(Op::zext, {in[1]}) : ValueId{};
    case Op::ror:
      if (is_filled_with(in[0], in[1])) return in[0];
      return possible_bits(in[0]) <= 1 && is(in[1], 0) ? byte(0) : ValueId{};
    case Op::select:
      if (const auto condition = fn_.known(in[0])) return in[*condition != 0 ? 1 : 2];
      return in[1] == in[2] ? in[1] : ValueId{};
    default:
      return {};
  }
}

// A shift that brings in 0, joined with a lone bit in that place, is one that brings in the bit.
ValueId ByteBuilder::join_shifts(Op op, ValueId left, ValueId right) {
  const auto join = [&](ValueId shifted, ValueId lone) {
    const Inst &shift = fn_[shifted], &bit = fn_[lone];
    if ((shift.op != Op::rol && shift.op != Op::ror) || !is(shift.operands[1], 0)) return ValueId{};
    const bool fits =
        shift.op == Op::rol ? bit.op == Op::zext : bit.op == Op::ror && is(bit.operands[0], 0);
    return fits ? make(shift.op, {shift.operands[0], bit.operands.back()}) : ValueId{};
  };
  for (const auto& [one, other] : {std::pair{left, right}, {right, left}}) {
    if (const ValueId joined = join(one, other)) return joined;
    if (fn_[one].op != op) continue;
    const ValueId rest = fn_[one].operands[0], term = fn_[one].operands[1];
    for (const auto& [shifted, lone] : {std::pair{term, other}, {other, term}}) {
      if (const ValueId joined = join(shifted, lone)) return make(op, {rest, joined});
    }
  }
  return {};
}

ValueId ByteBuilder::simplify_logic(const Inst& inst) {
  const ValueId left = inst.operands[0], right = inst.operands[1];
  const ValueId zero = fn_.constant(inst.type, 0);
  if (left == right) return inst.op == Op::xor_ ? zero : left;
  const auto known = fn_.known(right);
  if (!known) return inst.op == Op::and_ ? ValueId{} : join_shifts(inst.op, left, right);
  const unsigned possible = possible_bits(left);
  if (inst.op == Op::and_ && (possible & *known) == 0) return zero;
  if (inst.op == Op::and_ ? (possible & ~*known) == 0 : *known == 0) return left;
  if (inst.op == Op::or_ && (possible & ~*known) == 0) return right;
  const Inst inner = fn_[left];
  if (inner.op != inst.op || !fn_.known(inner.operands[1])) return {};
  return make(inst.op, {inner.operands[0], make(inst.op, {inner.operands[1], right})});
}

ValueId ByteBuilder::simplify_addition(const Inst& inst) {
  const ValueId left = inst.operands[0], right = inst.operands[1], carry = inst.operands[2];
  const bool gives_byte = inst.op == Op::adc;
  if ((is(right, 0) && is(carry, 0)) || (is(right, 0xFF) && is(carry, 1))) {
    return gives_byte ? left : carry;
  }
  if (!gives_byte && possible_bits(left) + possible_bits(right) + possible_bits(carry) <= 0xFF)
    return flag(false);
  if (left == right) return gives_byte ? make(Op::rol, {left, carry}) : bit_of(left, 7);
  if (!is(carry, 0)) return {};
  // The byte and its carry change alike, so that they stay one instruction.
  if (const ValueId bit = widened_bit(right)) return make(inst.op, {left, byte(0), bit});
  if (const ValueId bit = widened_bit(left)) return make(inst.op, {right, byte(0), bit});
  if (!gives_byte) return {};
  // ORA needs no CLC, but a small number is best left for INX.
  const bool is_disjoint = !fn_.known(right) && (possible_bits(left) & possible_bits(right)) == 0;
  return is_disjoint ? make(Op::or_, {left, right}) : ValueId{};
}

ValueId ByteBuilder::simplify_subtraction(const Inst& inst) {
  const ValueId left = inst.operands[0], right = inst.operands[1], carry = inst.operands[2];
  if (inst.op == Op::sbc_less) {
    if (is(right, 0) && is(carry, 1)) return bit_of(left, 7);
    if ((possible_bits(left) | possible_bits(right)) < 0x80)
      return invert(make(Op::sbc_carry, inst.operands));
    if (!fn_.known(right)) return {};
    // Flipping both signs makes the order unsigned, and one of the flips is free.
    const auto biased = [&](ValueId value) { return make(Op::xor_, {value, byte(0x80)}); };
    return invert(make(Op::sbc_carry, {biased(left), biased(right), carry}));
  }
  if ((is(right, 0) && is(carry, 1)) || (is(right, 0xFF) && is(carry, 0))) {
    return inst.op == Op::sbc ? left : carry;
  }
  if (inst.op == Op::sbc) return {};
  if (left == right) return carry;
  if (is(right, 0x80) && is(carry, 1)) return bit_of(left, 7);
  if (fn_.known(right) > possible_bits(left)) return flag(false);
  // The ninth bit of a sum decides a comparison with a byte, or leaves it to the low bytes.
  if (is(left, 0) && widened_bit(right)) return make(Op::and_, {invert(widened_bit(right)), carry});
  if (is(right, 0) && widened_bit(left)) return make(Op::or_, {widened_bit(left), carry});
  return is(right, 1) && is(carry, 1) ? widened_bit(left) : ValueId{};
}

ValueId ByteBuilder::simplify_extract(const Inst& inst) {
  const ValueId whole = inst.operands[0];
  const Inst source = fn_[whole];
  if (source.type == inst.type) return whole;
  if (inst.type != kI1 || source.type != kI8) return {};
  if ((possible_bits(whole) >> inst.imm & 1) == 0) return flag(false);
  if (is_extension(source.op)) return source.operands[0];
  return {};
}

ValueId ByteBuilder::simplify_equality(const Inst& inst) {
  const ValueId left = inst.operands[0], right = inst.operands[1];
  if (left == right) return flag(inst.op == Op::eq);
  const Inst source = fn_[left];
  if (source.type != kI8 || !fn_.known(right)) return {};
  if ((*fn_.known(right) & ~possible_bits(left)) != 0) return flag(inst.op == Op::ne);
  if (!is(right, 0)) return {};
  ValueId is_set;
  if (is_extension(source.op)) is_set = source.operands[0];
  if (source.op == Op::and_ && is(source.operands[1], 0x80)) is_set = bit_of(source.operands[0], 7);
  if (source.op == Op::and_ && is(source.operands[1], 1)) is_set = bit_of(source.operands[0], 0);
  return is_set && inst.op == Op::eq ? invert(is_set) : is_set;
}

}  // namespace xcc::backend
