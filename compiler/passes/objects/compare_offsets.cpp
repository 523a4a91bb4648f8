// Compares the numbers of elements in place of pointers to them, and finds that such a pointer is
// not null.
//
//     &a[i] < &a[j]     =>     i < j
//
// Sound where the ranges keep both pointers inside the object or at its end, since no object holds
// address 0 or wraps round. Runs before split-objects, after which the pointers have no other use.
#include <algorithm>
#include <numeric>

#include "compiler/analysis/operations.h"
#include "compiler/passes/editing/emit_sum.h"
#include "compiler/passes/editing/reshaping.h"
#include "compiler/passes/objects/passes.h"

namespace xcc {

using namespace ir;

namespace {

class Comparer {
 public:
  Comparer(Editor& editor, const SymbolTable& symbols)
      : editor_(editor),
        fn_(editor.source()),
        symbols_(symbols),
        uses_(fn_, editor.cfg()),
        bounds_(fn_, symbols) {}

  void run() {
    editor_.rewrite_all([&](ValueId id) {
      const Inst& inst = fn_[id];
      if (!is_comparison(inst.op) || !fn_[inst.operands[0]].type.is_pointer) return ValueId{};
      const Side left = side_of(id, 0), right = side_of(id, 1);
      const ValueId image = compared(inst.op, left, right);
      for (const Side* side : {&left, &right}) {
        for (const Offset::Part& part : side->offset.parts) {
          if (image) relied_on_.push_back(part.value);
        }
      }
      return image;
    });
    if (bounds_.ranges() != nullptr)
      add_range_invariants(editor_, *bounds_.ranges(), std::move(relied_on_));
  }

 private:
  struct Side {
    ValueId pointer;
    Offset offset;
    SymbolId object;
    bool is_ahead = false;   // its offset is not negative, and does not wrap
    bool is_inside = false;  // and it is at most the object's size
  };

  Side side_of(ValueId comparison, size_t position) {
    const ValueId pointer = fn_[comparison].operands[position];
    Side side{pointer, offset_of(fn_, pointer)};
    const Inst& root = fn_[side.offset.root];
    if (root.op != Op::address || !symbols_[root.symbol].is_defined ||
        symbols_[root.symbol].is_placed() || symbols_[root.symbol].size == 0)
      return side;
    side.object = root.symbol;
    // What only a terminator needs can rest on all the accesses before it.
    const bool is_last = std::ranges::all_of(uses_.of(comparison), [&](const Use& use) {
      return use.block == editor_.block() && (!use.user || fn_[use.user].op == Op::parameter);
    });
    const Interval bytes = bounds_.of(side.offset, editor_.block(),
                                      is_last ? Bounds::Need::at_end : Bounds::Need::sharp);
    side.is_ahead = bytes.is_within(0, 0xFFFF);
    side.is_inside = bytes.is_within(0, symbols_[root.symbol].size);
    return side;
  }

  ValueId compared(Op op, const Side& left, const Side& right) {
    if (is_equality(op) && ((left.is_inside && fn_.known(right.pointer) == 0U) ||
                            (right.is_inside && fn_.known(left.pointer) == 0U)))
      return editor_.fn().constant(kI1, op == Op::ne);
    if (left.object != right.object || !left.is_ahead || !right.is_ahead || heeds_sign(op))
      return {};
    const unsigned step = std::gcd(std::gcd(left.offset.step(), right.offset.step()),
                                   std::abs(left.offset.start - right.offset.start));
    if (step < 2) return {};
    if (is_equality(op) || (left.is_inside && right.is_inside))
      return editor_.emit(op, kI1, {number_of(left, step), number_of(right, step)});
    if (op != Op::ult || !left.is_inside || left.offset.parts.empty()) return {};
    // As in `p < a + n`. An end that has wrapped round lies before the object, and stops the loop.
    const ValueId start = editor_.fn().address(right.object);
    const ValueId is_after = editor_.emit(Op::ule, kI1, {start, editor_.resolve(right.pointer)});
    const ValueId end = editor_.emit(
        Op::select, kI16, {is_after, number_of(right, step), editor_.fn().constant(kI16, 0)});
    return editor_.emit(op, kI1, {number_of(left, step), end});
  }

  ValueId number_of(const Side& side, unsigned step) {
    return emit_sum(editor_, side.offset.terms(step), floor_quotient(side.offset.start, step),
                    kI16);
  }

  Editor& editor_;
  const Function& fn_;
  const SymbolTable& symbols_;
  Uses uses_;
  Bounds bounds_;
  std::vector<ValueId> relied_on_;
};

}  // namespace

PassResult compare_offsets(const Function& fn, PassContext& context) {
  const auto compares_pointers = [&](const Inst& inst) {
    return is_comparison(inst.op) && fn[inst.operands[0]].type.is_pointer;
  };
  if (std::ranges::none_of(fn.values, compares_pointers)) return std::nullopt;
  Editor editor(fn, context);
  Comparer(editor, context.module.symbols).run();
  return editor.finish();
}

}  // namespace xcc
