// Checks both ends of a range with one unsigned comparison, where a chain of tests has a common way
// out. Ranges then decide the later test.
//
//     if (x < 0 || y < 0 || x >= 40) ...     =>     if ((unsigned)x >= 40 || y < 0 || x >= 40) ...
//
// Sound because nothing happens between the two tests, and both lead to the same place. Runs when
// the later test has lost its sign, and before comparisons are split.
#include <algorithm>

#include "compiler/analysis/operations.h"
#include "compiler/passes/control/passes.h"
#include "compiler/passes/editor.h"

namespace xcc {

using namespace ir;

namespace {

constexpr unsigned kLongestChain = 6;

// A branch on `value < limit`.
struct Bound {
  ValueId value;
  uint64_t limit;
  size_t below;  // the edge
};

std::optional<Bound> bound_tested(const Function& fn, const Terminator& end, Op strict, Op loose) {
  if (end.kind != Terminator::Kind::branch) return std::nullopt;
  const Inst& test = fn[end.value];
  if (test.op != strict && test.op != loose) return std::nullopt;
  const size_t side = test.op == strict ? 0 : 1;
  const auto limit = fn.known(test.operands[1 - side]);
  return limit ? std::optional(Bound{test.operands[side], *limit, side}) : std::nullopt;
}

// The limit to which the tests from `block` onwards hold the value, if they only compute.
std::optional<uint64_t> later_limit(const Function& fn, BlockId block, ValueId value,
                                    const Edge& out) {
  for (unsigned length = 0; length < kLongestChain; ++length) {
    const Terminator& end = fn[block].terminator;
    const auto leaves = std::ranges::find(end.edges, out);
    const auto only_computes = [&](ValueId id) { return is_always_defined(fn, fn[id]); };
    if (end.kind != Terminator::Kind::branch || leaves == end.edges.end() ||
        !fn[block].parameters.empty() || !std::ranges::all_of(fn[block].insts, only_computes))
      break;
    const size_t onward = leaves == end.edges.begin() ? 1 : 0;
    const auto bound = bound_tested(fn, end, Op::ult, Op::ule);
    if (bound && bound->value == value && bound->below == onward) return bound->limit;
    block = end.edges[onward].target;
  }
  return std::nullopt;
}

}  // namespace

PassResult merge_bounds(const Function& fn, PassContext& context) {
  if (fn.blocks.size() < 3) return std::nullopt;
  Editor editor(fn, context);
  for (const BlockId block : editor.cfg().order()) {
    const Terminator& end = fn[block].terminator;
    const auto sign = bound_tested(fn, end, Op::slt, Op::sle);
    if (!sign || sign->limit != 0) continue;
    const Edge &out = end.edges[sign->below], &onward = end.edges[1 - sign->below];
    const auto limit = later_limit(fn, onward.target, sign->value, out);
    if (!limit || *limit >> (fn[sign->value].type.width - 1) != 0) continue;
    editor.move_to_end(block);
    const ValueId is_inside = editor.emit_with(Op::ult, sign->value, *limit);
    editor.fn()[block].terminator.value = is_inside;
    editor.fn()[block].terminator.edges = {onward, out};
    editor.mark_changed();
  }
  return editor.finish();
}

}  // namespace xcc
