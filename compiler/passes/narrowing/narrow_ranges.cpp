// Uses the range of each value to compute it in fewer bytes, to drop the sign from operations on
// numbers that are never negative, and to decide comparisons.
//
//     loop(%i: i16):    ; 0 to 99          loop(%n: i8):
//       %j = add i16 %i, 1           =>      %m = add i8 %n, 1
//
// Sound because each value equals the extension of its narrow form; the ranges of parameters are
// invariants that the checker proves. Runs after rotation, which tightens the ranges of counters.
//
// narrow-counters does the same for a counter whose only bound is the small object that it indexes,
// as in `for (i = 0; i < n; i++) a[i] = 0`. It runs before choose-addresses hides that bound.
#include <algorithm>
#include <bit>
#include <set>

#include "compiler/analysis/counters.h"
#include "compiler/analysis/demand.h"
#include "compiler/analysis/loops.h"
#include "compiler/passes/editing/fold.h"
#include "compiler/passes/invariants.h"
#include "compiler/passes/narrowing/narrowing.h"
#include "compiler/passes/narrowing/passes.h"
#include "compiler/passes/remarks.h"
#include "semantics/domain/bits.h"

namespace xcc {

using namespace ir;

namespace {

unsigned unsigned_width(const Range& range) {
  return std::min(range.width,
                  whole_bytes(std::bit_width(static_cast<uint64_t>(range.as_unsigned.high))));
}

unsigned signed_width(const Range& range) {
  unsigned width = 8;
  while (width < range.width && !range.fits_signed(width)) width += 8;
  return std::min(width, range.width);
}

class Narrower {
 public:
  Narrower(Editor& editor, const PassContext& context, const SymbolTable* symbols)
      : editor_(editor),
        remarks_(editor.source(), context),
        source_(editor.source()),
        ranges_(source_, editor.cfg(), symbols) {}

  void narrow_operations() {
    for (const BlockId block : editor_.cfg().order()) {
      editor_.rewrite(block, [&](ValueId id) {
        const ValueId image = narrowed(id);
        if (image) rely_on(id);
        return image;
      });
      narrow_switch(block);
    }
    finish([](ValueId) { return true; });
  }

  // The parameters that are bytes only thanks to accesses, and the steps that lead to them.
  void narrow_indices() {
    const Ranges plain(source_, editor_.cfg());
    const auto is_gain = [&](ValueId id) {
      return ranges_.of(id).fits_unsigned(8) && !plain.of(id).fits_unsigned(8);
    };
    std::set<ValueId> steps;
    for (const ValueId id : source_.values.ids()) {
      for (const Incoming& source : ranges_.incoming(id)) {
        if (is_gain(id) && source_[source.value].op == Op::add) steps.insert(source.value);
      }
    }
    const Loops loops(source_, editor_.cfg());
    editor_.rewrite_all([&](ValueId id) {
      if (is_comparison(source_[id].op)) return with_saturated_bound(loops, id);
      if (!steps.contains(id) || !ranges_.of(id).fits_unsigned(8)) return ValueId{};
      rely_on(id);
      return compute_narrow(editor_, Op::add, Inst(editor_.fn()[id]), 8);
    });
    finish(is_gain);
  }

 private:
  template <class IsWanted>
  void finish(IsWanted is_wanted) {
    narrow_parameters(editor_, [&](ValueId id) {
      const unsigned width = source_[id].type.width;
      if (ranges_.of(id).is_empty() || unsigned_width(ranges_.of(id)) == width || !is_wanted(id))
        return width;
      rely_on(id);
      return unsigned_width(ranges_.of(id));
    });
    if (remarks_.are_wanted()) explain_counters(is_wanted);
    add_range_invariants(editor_, ranges_, std::move(relied_on_));
  }

  template <class IsWanted>
  void explain_counters(IsWanted is_wanted) const {
    const Loops loops(source_, editor_.cfg());
    for (const LoopId id : loops.ids()) {
      for (const Counter& counter : find_counters(source_, loops[id])) {
        const Range& range = ranges_.of(counter.now);
        if (range.width <= 8 || !is_wanted(counter.now)) continue;
        const auto [low, high] = range.as_signed.low < 0 && range.as_unsigned.low == 0
                                     ? range.as_signed
                                     : range.as_unsigned;
        const SourceLine line = remarks_.line_of(loops[id]);
        if (unsigned_width(range) < range.width) {
          remarks_.done(line,
                        "the loop's {}-bit counter is narrowed to {} bits: it runs from {} to {}",
                        range.width, unsigned_width(range), low, high);
        } else {
          remarks_.missed(line,
                          "the loop's {}-bit counter is not narrowed: it may run from {} to {}",
                          range.width, low, high);
        }
      }
    }
  }

  // Any bound above a byte's values compares as 255 does, and that is found once, before the loop.
  ValueId with_saturated_bound(const Loops& loops, ValueId id) {
    const Inst test = editor_.fn()[id];
    const BlockId block = editor_.block();
    const size_t side = test.op == Op::ule || test.op == Op::sle ? 1 : 0;
    const ValueId small = source_[id].operands[side], bound = source_[id].operands[1 - side];
    const LoopId loop = loops.loop_of(block);
    if (!loop || source_[bound].type != kI16 || loops.contains(loop, editor_.cfg().block_of(bound)))
      return {};
    const Range values = ranges_.at(small, block), bounds = ranges_.at(bound, block);
    if (values.is_empty() || values.as_unsigned.high > 254 || bounds.is_single() ||
        bounds.fits_unsigned(8))
      return {};
    rely_on(id);
    editor_.move_to_end(editor_.cfg().dominator(loops[loop].header));
    ValueId beyond = editor_.fn().constant(kI8, 255);
    if (heeds_sign(test.op) && !bounds.is_never_negative()) {
      beyond = editor_.emit(
          Op::select, kI8,
          {editor_.emit_with(Op::slt, bound, 0), editor_.fn().constant(kI8, 0), beyond});
    }
    const ValueId is_byte =
        editor_.emit_with(Op::eq, editor_.emit(Op::extract, kI8, {bound}, 8), 0);
    std::vector operands(
        2, editor_.emit(Op::select, kI8, {is_byte, editor_.resize(bound, kI8), beyond}));
    editor_.move_to_end(block);
    operands[side] = editor_.resize(test.operands[side], kI8);
    return editor_.emit(unsigned_form(test.op), kI1, std::move(operands));
  }

  void rely_on(ValueId id) {
    relied_on_.push_back(id);
    relied_on_.insert(relied_on_.end(), source_[id].operands.begin(), source_[id].operands.end());
  }

  ValueId narrowed(ValueId id) {
    const Inst inst = editor_.fn()[id];
    const Range& result = ranges_.of(id);
    if (!is_pure(inst.op) || inst.type.is_pointer || result.is_empty()) return {};
    if (result.is_single()) return editor_.fn().constant(inst.type, result.as_unsigned.low);
    if (source_[source_[id].operands[0]].type.is_pointer) return {};
    const Range a = ranges_.at(source_[id].operands.front(), editor_.block());
    const Range b = ranges_.at(source_[id].operands.back(), editor_.block());
    if (inst.op == Op::sext && a.is_never_negative())
      return editor_.emit(Op::zext, inst.type, inst.operands);
    if (inst.op == Op::and_ && b.is_single() && (a.zeros | b.as_unsigned.low) == low_mask(a.width))
      return inst.operands[0];
    if (const ValueId test = by_low_byte(inst, a, b)) return test;
    // Counting down to -1 ends on the sign, which needs no comparison.
    if (inst.op == Op::ne && a.width == 8 && a.as_signed.low == -1 && b == Range::exactly(8, 0xFF))
      return editor_.emit(Op::sle, kI1, {editor_.fn().constant(kI8, 0), inst.operands[0]});
    if (is_comparison(inst.op) || is_division(inst.op)) return by_operands(inst, a, b);
    if (inst.op == Op::lshr || inst.op == Op::ashr) return right_shift(inst, a, b);
    const unsigned width = unsigned_width(result);
    const bool can_narrow =
        keeps_low_bits(inst.op) || (inst.op == Op::shl && b.as_unsigned.high < width);
    return can_narrow && width < a.width ? compute_narrow(editor_, inst.op, inst, width)
                                         : ValueId{};
  }

  // The low byte tells 256 numbers in a row apart, so `i + 1 < 256` asks whether it is not 0.
  ValueId by_low_byte(const Inst& test, const Range& a, const Range& b) {
    if (!is_comparison(test.op) || a.is_single() == b.is_single()) return {};
    const Range &variable = a.is_single() ? b : a, &constant = a.is_single() ? a : b;
    const auto order =
        heeds_sign(test.op) || is_equality(test.op) ? &Range::as_signed : &Range::as_unsigned;
    const auto [low, high] = variable.*order;
    const Wide limit = (constant.*order).low;
    const bool is_byte = variable.fits_unsigned(8) || variable.fits_signed(8);
    if (variable.is_empty() || is_byte || high - low > 255 || limit < low || limit > high)
      return {};
    const auto compare = [&](Op op, Wide number) {
      return editor_.emit_with(op, editor_.resize(test.operands[a.is_single() ? 1 : 0], kI8),
                               number);
    };
    if (is_equality(test.op)) return compare(test.op, limit);
    // Simplification leaves `x < c` and `c <= x`.
    const bool is_below = is_strict_order(test.op);
    if (is_below != b.is_single()) return {};
    if (limit == high) return compare(is_below ? Op::ne : Op::eq, high);
    if (limit == low + 1) return compare(is_below ? Op::eq : Op::ne, low);
    return {};
  }

  ValueId by_operands(const Inst& inst, const Range& a, const Range& b) {
    const bool has_no_sign = a.is_never_negative() && b.is_never_negative();
    const Op op = has_no_sign ? unsigned_form(inst.op) : inst.op;
    unsigned width = heeds_sign(op) ? a.width : std::max(unsigned_width(a), unsigned_width(b));
    // Extending the sign keeps both orders.
    if (is_comparison(op)) width = std::min(width, std::max(signed_width(a), signed_width(b)));
    if (op == inst.op && width == a.width) return {};
    return compute_narrow(editor_, op, inst, width);
  }

  ValueId right_shift(const Inst& inst, const Range& a, const Range& count) {
    if (inst.op == Op::ashr && !a.is_never_negative()) return {};
    const unsigned width = count.as_unsigned.high < unsigned_width(a) ? unsigned_width(a) : a.width;
    if (inst.op == Op::lshr && width == a.width) return {};
    return compute_narrow(editor_, Op::lshr, inst, width);
  }

  void narrow_switch(BlockId block) {
    Terminator& end = editor_.fn()[block].terminator;
    if (end.kind != Terminator::Kind::switch_) return;
    const ValueId tested = source_[block].terminator.value;
    const Range range = ranges_.at(tested, block);
    if (range.is_empty() || unsigned_width(range) == range.width) return;
    end.value = editor_.resize(end.value, Type::integer(unsigned_width(range)));
    drop_cases_above(end, range.as_unsigned.high);
    rely_on(tested);
    editor_.mark_changed();
  }

  Editor& editor_;
  Remarks remarks_;
  const Function& source_;
  Ranges ranges_;
  std::vector<ValueId> relied_on_;
};

}  // namespace

PassResult narrow_ranges(const Function& fn, PassContext& context) {
  Editor editor(fn, context);
  Narrower(editor, context, nullptr).narrow_operations();
  return editor.finish();
}

PassResult narrow_counters(const Function& fn, PassContext& context) {
  Editor editor(fn, context);
  if (Loops(fn, editor.cfg()).empty()) return std::nullopt;
  Narrower(editor, context, &context.module.symbols).narrow_indices();
  return editor.finish();
}

}  // namespace xcc
