// Tests the high byte of an `int` first when it is compared with a constant, since that byte
// nearly always decides. A signed byte is above zero if it is neither negative nor zero.
//
//     if (x < 320)     =>     if (high < 0 || high < 1 || (high == 1 && low < 64))
//
// Sound because the order of words is that of their bytes, highest first. Runs after narrowing, and
// before jump threading, which then shares the tests of a high byte among several comparisons.
#include "compiler/analysis/operations.h"
#include "compiler/passes/control/passes.h"
#include "compiler/passes/editing/heat.h"

namespace xcc {

using namespace ir;

namespace {

constexpr unsigned kAddedInstructions = 2;

class CompareSplitter {
 public:
  CompareSplitter(Editor& editor, BlockId block) : editor_(editor), block_(block) {}

  // Simplification leaves `x < c` and `c <= x`.
  void split(const Inst& test) {
    const Terminator end = editor_.fn()[block_].terminator;
    const bool is_strict = is_strict_order(test.op);
    const ValueId word = test.operands[is_strict ? 0 : 1];
    const uint64_t limit = editor_.source()[test.operands[is_strict ? 1 : 0]].imm;
    const Edge &below = end.edges[is_strict ? 0 : 1], &above = end.edges[is_strict ? 1 : 0];
    const uint64_t limit_high = limit >> 8, limit_low = limit & 0xFF;
    const bool is_signed = heeds_sign(test.op);

    if (editor_.source()[word].type == kI8) {  // 0 < x, which the flags of a load decide
      leave_if(Op::slt, word, 0, below);
      return fork(Op::eq, word, 0, below, above);
    }
    editor_.move_to_end(block_);
    const ValueId high = editor_.emit(Op::extract, kI8, {word}, 8);
    const auto compare_low = [&] {
      fork(Op::ult, editor_.emit(Op::extract, kI8, {word}), limit_low, below, above);
    };
    if (limit_low == 0 && (!is_signed || limit_high == 0))
      return fork(is_signed ? Op::slt : Op::ult, high, limit_high, below, above);
    if (is_signed && limit_high == 0) {
      const BlockId wide = editor_.fn().blocks.add({});
      leave_if(Op::ne, high, 0, {wide});
      compare_low();
      block_ = wide;
      return fork(Op::slt, high, 0, below, above);
    }
    if (is_signed && limit_high < 0x80) leave_if(Op::slt, high, 0, below);
    if (is_signed && limit_high >= 0x80) leave_if(Op::ult, high, 0x80, above);
    if (limit_low == 0) return fork(Op::ult, high, limit_high, below, above);
    if (limit_high != 0) leave_if(Op::ult, high, limit_high, below);
    if (limit_high != 0xFF) leave_if(Op::ne, high, limit_high, above);
    compare_low();
  }

 private:
  void fork(Op op, ValueId byte, uint64_t limit, const Edge& if_true, const Edge& if_false) {
    editor_.move_to_end(block_);
    const ValueId holds = editor_.emit_with(op, byte, limit);
    Terminator& end = editor_.fn()[block_].terminator;
    end = {.kind = Terminator::Kind::branch,
           .value = holds,
           .edges = {if_true, if_false},
           .line = end.line};
    editor_.mark_changed();
  }

  void leave_if(Op op, ValueId byte, uint64_t limit, const Edge& out) {
    const BlockId next =
        editor_.fn().blocks.add({.terminator = {.line = editor_.fn()[block_].terminator.line}});
    fork(op, byte, limit, out, {next});
    editor_.move_to_end(block_ = next);
  }

  Editor& editor_;
  BlockId block_;
};

bool is_worth_splitting(const Function& fn, const Inst& test) {
  if (!is_order(test.op)) return false;
  const auto limit = fn.known(test.operands[is_strict_order(test.op) ? 1 : 0]);
  const Type type = fn[test.operands[0]].type;
  return limit && (type == kI16 || (type == kI8 && heeds_sign(test.op) && limit == 1));
}

}  // namespace

PassResult split_compares(const Function& fn, PassContext& context) {
  Editor editor(fn, context);
  const Heat heat(fn, editor.cfg(), context);
  for (const BlockId block : editor.cfg().order()) {
    const Terminator& end = fn[block].terminator;
    if (end.kind != Terminator::Kind::branch || !is_worth_splitting(fn, fn[end.value])) continue;
    if (heat.runs(block) >= kHotRuns / 2 && Growth::of(context).take_room(kAddedInstructions, true))
      CompareSplitter(editor, block).split(fn[end.value]);
  }
  return editor.finish();
}

}  // namespace xcc
