// Multiplies and divides by constants with shifts and additions, where that beats the routine.
//
//     x * 40    =>    ((x << 2) + x) << 3
//     x / 10    =>    x * 205 >> 11, as ((((x >> 2) + x >> 1) + x >> 3) + x >> 1) + x >> 4
//
// The product of a division is summed from its lowest bit, shifting right as it goes, so it is
// never more than a bit wider than x. Sound because floor((floor(a / 2) + b) / 2) loses nothing,
// and the multiplier is checked to be exact for every dividend (Granlund and Montgomery, "Division
// by Invariant Integers using Multiplication"). Runs after the passes that look for `mul`.
#include <algorithm>
#include <bit>
#include <ranges>

#include "compiler/analysis/frequency.h"
#include "compiler/passes/growth.h"
#include "compiler/passes/passes.h"
#include "semantics/domain/bits.h"

namespace xcc {

using namespace ir;

namespace {

// A multiplier as the difference of two numbers with few bits set.
struct Digits {
  uint64_t plus = 0, minus = 0;

  unsigned count() const { return std::popcount(plus | minus); }
  // In units of one shift; an addition costs about two.
  unsigned cost() const { return 2 * count() + std::bit_width(plus | minus); }
};

Digits digits_of(uint64_t factor) {
  const uint64_t half = factor >> 1, triple = factor + half, changes = half ^ triple;
  const Digits plain{factor}, sparse{triple & changes, half & changes};
  return sparse.cost() < plain.cost() ? sparse : plain;
}

struct Magic {
  uint64_t multiplier;
  unsigned shift;
};

Magic magic_for(uint64_t divisor, uint64_t greatest) {
  for (unsigned shift = 0;; ++shift) {
    const uint64_t power = uint64_t{1} << shift, multiplier = (power + divisor - 1) / divisor;
    if ((multiplier * divisor - power) * greatest < power) return {multiplier, shift};
  }
}

class Reducer {
 public:
  Reducer(Editor& editor, PassContext& context)
      : editor_(editor),
        context_(context),
        frequencies_(editor.source(), editor.cfg(), Loops(editor.source(), editor.cfg())) {}

  ValueId reduced(const Inst& inst) {
    if (inst.op != Op::mul && !is_division(inst.op)) return {};
    const auto constant = editor_.fn().known(inst.operands[1]);
    if (!constant || *constant == 0 || inst.type == kI1) return {};
    type_ = inst.type;
    const ValueId x = inst.operands[0];
    if (inst.op == Op::mul) return pays_to_multiply(*constant) ? product(x, *constant) : ValueId{};
    const bool is_signed = inst.op == Op::sdiv || inst.op == Op::srem;
    if (is_signed && as_signed(*constant, type_.width) < 0) return {};
    const bool wants_quotient = inst.op == Op::udiv || inst.op == Op::sdiv;
    if (std::has_single_bit(*constant)) return by_power(x, *constant, is_signed, wants_quotient);
    if (type_.width > 16 || !is_hot_with_room(type_.width * 4)) return {};
    const ValueId quotient = is_signed ? signed_quotient(x, *constant)
                                       : unsigned_quotient(x, *constant, low_mask(type_.width));
    return wants_quotient ? quotient : apply(Op::sub, x, product(quotient, *constant));
  }

 private:
  ValueId apply(Op op, ValueId a, ValueId b) {
    return editor_.emit(op, editor_.fn()[a].type, {a, b});
  }
  ValueId shifted(Op op, ValueId value, unsigned count) {
    return count == 0 ? value : editor_.emit_with(op, value, count);
  }
  bool is_negative(uint64_t factor) const {
    return as_signed(factor, type_.width) < 0 && !std::has_single_bit(factor);
  }
  uint64_t magnitude(uint64_t factor) const {
    return (is_negative(factor) ? -factor : factor) & low_mask(type_.width);
  }

  bool is_hot_with_room(unsigned instructions) {
    Growth& growth = Growth::of(context_);
    const double runs =
        growth.calls(editor_.source().symbol).runs * frequencies_.of(editor_.block());
    return runs >= kHotRuns / 2 && growth.take_room(instructions, true);
  }

  bool pays_to_multiply(uint64_t factor) {
    const Digits digits = digits_of(magnitude(factor));
    const unsigned size = digits.cost() * type_.bytes();
    return digits.count() == 1 || size <= 32 || (size <= 128 && is_hot_with_room(size));
  }

  ValueId product(ValueId x, uint64_t factor) {
    const Digits digits = digits_of(magnitude(factor));
    unsigned position = std::bit_width(digits.plus) - 1;
    ValueId total = x;
    for (unsigned bit = position; bit-- > 0;) {
      if (((digits.plus | digits.minus) >> bit & 1) == 0) continue;
      total = shifted(Op::shl, total, position - bit);
      position = bit;
      total = apply((digits.plus >> bit & 1) != 0 ? Op::add : Op::sub, total, x);
    }
    total = shifted(Op::shl, total, position);
    return is_negative(factor) ? apply(Op::sub, editor_.fn().constant(type_, 0), total) : total;
  }

  // A signed division rounds towards zero, so a negative dividend is first moved up.
  ValueId by_power(ValueId x, uint64_t divisor, bool is_signed, bool wants_quotient) {
    const unsigned exponent = std::countr_zero(divisor);
    if (!is_signed)
      return wants_quotient ? shifted(Op::lshr, x, exponent)
                            : editor_.emit_with(Op::and_, x, divisor - 1);
    const ValueId sign = shifted(Op::ashr, x, type_.width - 1);
    const ValueId moved = apply(Op::add, x, editor_.emit_with(Op::and_, sign, divisor - 1));
    if (wants_quotient) return shifted(Op::ashr, moved, exponent);
    return apply(Op::sub, x, editor_.emit_with(Op::and_, moved, -divisor));
  }

  ValueId unsigned_quotient(ValueId x, uint64_t divisor, uint64_t greatest) {
    const auto [multiplier, shift] = magic_for(divisor, greatest);
    const Type wide =
        2 * greatest - 1 > low_mask(type_.width) ? Type::integer(type_.width + 8) : type_;
    const auto shifted_down = [&](ValueId sum, unsigned count) {
      if (count > type_.width - (wide == type_ ? 1U : 0U)) return editor_.fn().constant(type_, 0);
      return shifted(Op::lshr, editor_.resize(shifted(Op::lshr, sum, 1), type_), count - 1);
    };
    const ValueId addend = editor_.resize(x, wide);
    unsigned position = std::countr_zero(multiplier);
    ValueId sum = addend;
    for (unsigned bit = position + 1; multiplier >> bit != 0; ++bit) {
      if ((multiplier >> bit & 1) == 0) continue;
      const ValueId carried = shifted_down(sum, bit - position);
      position = bit;
      sum = apply(Op::add, editor_.resize(carried, wide), addend);
    }
    return shifted_down(sum, shift - position);
  }

  ValueId signed_quotient(ValueId x, uint64_t divisor) {
    const ValueId sign = shifted(Op::ashr, x, type_.width - 1);
    const auto with_sign = [&](ValueId value) {
      return apply(Op::sub, apply(Op::xor_, value, sign), sign);
    };
    return with_sign(unsigned_quotient(with_sign(x), divisor, uint64_t{1} << (type_.width - 1)));
  }

  Editor& editor_;
  PassContext& context_;
  Frequencies frequencies_;
  Type type_;
};

}  // namespace

PassResult reduce_strength(const Function& fn, PassContext& context) {
  Editor editor(fn, context);
  Reducer reducer(editor, context);
  editor.rewrite_all([&](ValueId id) { return reducer.reduced(Inst(editor.fn()[id])); });
  return editor.finish();
}

}  // namespace xcc
