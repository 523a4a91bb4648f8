// Multiplies and divides by constants with shifts, additions and tables, where that beats the
// routine.
//
//     x * 40         =>    ((x << 2) + x) << 3
//     x / 8          =>    (x < 0 ? x + 7 : x) >> 3
//     (i + 1) % 20   =>    i + 1 < 20 ? i + 1 : i + 1 < 40 ? i - 19 : (i + 1) % 20
//     x / 10         =>    long division, with a table for each byte
//
// Sound because each form is equal for every operand, or for those in its range. Runs after the
// passes that look for `mul`, and before branch-selects, which makes the choices cheap.
#include <algorithm>
#include <bit>
#include <set>

#include "compiler/analysis/operations.h"
#include "compiler/passes/arithmetic/constant_arithmetic.h"
#include "compiler/passes/arithmetic/passes.h"
#include "compiler/passes/editing/heat.h"
#include "compiler/passes/invariants.h"
#include "semantics/domain/bits.h"

namespace xcc {

using namespace ir;

namespace {

// In estimated instructions.
constexpr unsigned kLargeProduct = 160, kByteDivision = 32, kTableDivision = 140;

class Reducer {
 public:
  Reducer(Editor& editor, PassContext& context)
      : editor_(editor), source_(editor.source()), context_(context) {}

  void run() {
    for (const BlockId block : editor_.cfg().order()) {
      block_ = {};
      for (const ValueId id : source_[block].insts) {
        if (is_quotient(source_[id].op)) block_.quotients.insert(key_of(source_[id]));
      }
      editor_.rewrite(block, [&](ValueId id) { return reduced(source_[id]); });
    }
    if (ranges_) add_range_invariants(editor_, *ranges_, std::move(relied_on_));
  }

 private:
  using Key = std::tuple<bool, ValueId, ValueId>;

  // A quotient and its remainder share their work only in one block.
  struct BlockState {
    std::set<Key> quotients;
    std::map<Key, Division> divisions;
  };

  static Key key_of(const Inst& inst) {
    return {heeds_sign(inst.op), inst.operands[0], inst.operands[1]};
  }

  ValueId reduced(const Inst& inst) {
    if (inst.op != Op::mul && !is_division(inst.op)) return {};
    const auto constant = source_.known(inst.operands[1]);
    if (!constant || *constant == 0 || inst.type == kI1) return {};
    type_ = inst.type;
    const ValueId x = editor_.resolve(inst.operands[0]);
    if (inst.op == Op::mul)
      return pays_to_multiply(*constant) ? emit_product(editor_, x, *constant) : ValueId{};
    if (heeds_sign(inst.op) && as_signed(*constant, type_.width) < 0) return {};
    if (std::has_single_bit(*constant)) return by_power(inst.op, x, *constant);
    if (is_below_twice(inst, *constant)) return by_comparing(inst.op, x, *constant);
    if (is_likely_below_twice(inst, *constant)) return guarded_remainder(inst.op, x, *constant);
    const Division division = shared_division(inst, x, *constant);
    return is_quotient(inst.op) ? division.quotient : division.remainder;
  }

  ValueId choose(ValueId condition, ValueId yes, ValueId no) {
    return editor_.emit(Op::select, type_, {condition, yes, no});
  }

  bool is_hot_with_room(unsigned instructions) {
    if (!heat_) heat_.emplace(source_, editor_.cfg(), context_);
    return heat_->runs(editor_.block()) >= kHotRuns &&
           Growth::of(context_).take_room(instructions, true);
  }

  bool pays_to_multiply(uint64_t factor) {
    const unsigned size = size_of_product(factor, type_);
    return is_short_product(factor, type_) || (size <= kLargeProduct && is_hot_with_room(size));
  }

  // A signed division rounds towards zero, so a negative dividend is first moved up.
  ValueId by_power(Op op, ValueId x, uint64_t divisor) {
    if (!heeds_sign(op) || divisor == 1)
      return emit_division_by_power(editor_, unsigned_form(op), x, divisor);
    const unsigned exponent = std::countr_zero(divisor);
    const auto low_bits = [&](ValueId value) {
      return editor_.emit_with(Op::and_, value, divisor - 1);
    };
    const ValueId moved = editor_.emit_with(Op::add, x, divisor - 1);
    const ValueId is_negative = editor_.emit_with(Op::slt, x, 0);
    if (op == Op::sdiv) return editor_.emit_with(Op::ashr, choose(is_negative, moved, x), exponent);
    const ValueId negative = editor_.emit_with(Op::sub, low_bits(moved), divisor - 1);
    return choose(is_negative, negative, low_bits(x));
  }

  bool is_below_twice(const Inst& inst, uint64_t divisor) {
    if (!ranges_) ranges_.emplace(source_, editor_.cfg());
    const Range range = ranges_->at(inst.operands[0], editor_.block());
    if (range.is_empty() || (heeds_sign(inst.op) && !range.is_never_negative()) ||
        range.as_unsigned.high >= 2 * Wide{divisor})
      return false;
    relied_on_.push_back(inst.operands[0]);
    return true;
  }

  ValueId by_comparing(Op op, ValueId x, uint64_t divisor) {
    if (is_quotient(op)) {
      const ValueId bound = editor_.fn().constant(type_, divisor);
      return editor_.emit(Op::zext, type_, {editor_.emit(Op::ule, kI1, {bound, x})});
    }
    const ValueId less = editor_.emit_with(Op::sub, x, divisor);
    return choose(editor_.emit_with(Op::ult, x, divisor), x, less);
  }

  // Whether a value is read as it is, or is a number that a remainder could be.
  bool may_be_reduced(ValueId value, uint64_t divisor) const {
    const Inst& inst = source_[value];
    if (is_extension(inst.op)) return may_be_reduced(inst.operands[0], divisor);
    if (inst.op == Op::urem || inst.op == Op::srem)
      return source_.known(inst.operands[1]) == divisor;
    if (inst.op == Op::constant) return inst.imm <= divisor;
    return inst.op == Op::parameter || inst.op == Op::load;
  }

  // The remainder of a sum is mostly a step round a ring, or a step of a checksum.
  bool is_likely_below_twice(const Inst& inst, uint64_t divisor) {
    const Inst& sum = source_[inst.operands[0]];
    const auto is_reduced = [&](ValueId operand) { return may_be_reduced(operand, divisor); };
    if (is_quotient(inst.op) || block_.quotients.contains(key_of(inst)) || sum.op != Op::add ||
        divisor >> (type_.width - 2) != 0 || !std::ranges::all_of(sum.operands, is_reduced))
      return false;
    return is_hot_with_room(8 * type_.bytes());
  }

  ValueId guarded_remainder(Op op, ValueId x, uint64_t divisor) {
    const ValueId less = editor_.emit_with(Op::sub, x, divisor);
    const ValueId any = editor_.emit_with(op, x, divisor);
    const ValueId large = choose(editor_.emit_with(Op::ult, less, divisor), less, any);
    return choose(editor_.emit_with(Op::ult, x, divisor), x, large);
  }

  // Both results come from the first place that needs either. There are none if the routine stays.
  Division shared_division(const Inst& inst, ValueId x, uint64_t divisor) {
    Division& division = block_.divisions[key_of(inst)];
    if (division.remainder) return division;
    if (type_.width > 16 || !is_hot_with_room(type_ == kI8 ? kByteDivision : kTableDivision))
      return {};
    const auto of_magnitude = [&](ValueId magnitude) {
      return type_ == kI8 ? emit_byte_division(editor_, magnitude, divisor)
                          : emit_table_division(editor_, context_, magnitude, divisor,
                                                block_.quotients.contains(key_of(inst)));
    };
    if (!heeds_sign(inst.op)) return division = of_magnitude(x);
    const ValueId is_negative = editor_.emit_with(Op::slt, x, 0);
    const auto with_sign = [&](ValueId value) {
      if (!value) return value;
      const ValueId negated =
          editor_.emit(Op::sub, type_, {editor_.fn().constant(type_, 0), value});
      return choose(is_negative, negated, value);
    };
    const Division plain = of_magnitude(with_sign(x));
    return division = {with_sign(plain.quotient), with_sign(plain.remainder)};
  }

  Editor& editor_;
  const Function& source_;
  PassContext& context_;
  std::optional<Heat> heat_;
  std::optional<Ranges> ranges_;
  std::vector<ValueId> relied_on_;
  BlockState block_;
  Type type_;
};

}  // namespace

PassResult reduce_strength(const Function& fn, PassContext& context) {
  Editor editor(fn, context);
  Reducer(editor, context).run();
  return editor.finish();
}

}  // namespace xcc
