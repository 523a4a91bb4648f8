// Gives an edge its own copy of a short block whose test the edge's arguments decide. Constant
// propagation then turns the copy's branch into a jump.
//
//     if (a) ok = 0; else ok = b < c;        if (a) goto no;
//     if (ok) ...                      =>    if (b < c) ...
//
// Sound because the copy does what the block did. Loop headers are left alone, so no loop gets a
// second way in. Runs after inlining, which makes this shape from every predicate.
#include "compiler/passes/duplicator.h"
#include "compiler/passes/fold.h"
#include "compiler/passes/passes.h"

namespace xcc {

using namespace ir;

static constexpr unsigned kLargestBlock = 12;  // in instructions

static bool decides(Function& fn, const Edge& edge) {
  const Block& block = fn[edge.target];
  std::map<ValueId, ValueId> known;
  for (size_t i = 0; i < edge.arguments.size(); ++i) {
    // A flag that is passed only to be tested is best tested where it was computed.
    if (block.insts.empty() && block.parameters[i] == block.terminator.value &&
        block.terminator.kind == Terminator::Kind::branch) {
      return true;
    }
    if (is_constant(fn[edge.arguments[i]].op)) known[block.parameters[i]] = edge.arguments[i];
  }
  return !known.empty() && fold_given(fn, block.terminator.value, known);
}

PassResult thread_jumps(const Function& fn, PassContext& context) {
  Editor editor(fn, context);
  const Cfg& cfg = editor.cfg();
  const Loops loops(fn, cfg);
  Duplicator duplicator(editor);
  for (const BlockId from : cfg.order()) {
    for (size_t e = 0; e < fn[from].terminator.edges.size(); ++e) {
      const Edge& edge = fn[from].terminator.edges[e];
      const BlockId block = edge.target;
      if (fn[block].terminator.edges.size() < 2 || cfg.predecessors(block).size() < 2) continue;
      if (loops.is_header(block) || edge.arguments.empty()) continue;
      if (cost_of_copy(fn, block).value_or(kLargestBlock + 1) > kLargestBlock) continue;
      if (!decides(editor.fn(), edge)) continue;
      const BlockId copy = duplicator.copy(block);
      editor.fn()[from].terminator.edges[e].target = copy;
    }
  }
  return duplicator.finish();
}

}  // namespace xcc
