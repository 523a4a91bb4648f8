// Computes before a branch what both of its arms compute.
//
//     if (crc & 0x8000) crc = crc << 1 ^ poly;          next = crc << 1;
//     else crc <<= 1;                             =>    if (crc & 0x8000) next ^= poly;
//
// That often leaves one arm empty, and lets the branch test a shift's carry. Sound because every
// path from the branch does the operation anyway. Runs after narrowing and value numbering, which
// give both arms the same form.
#include <algorithm>
#include <tuple>

#include "compiler/analysis/operations.h"
#include "compiler/passes/control/passes.h"
#include "compiler/passes/editor.h"

namespace xcc {

using namespace ir;

static void merge(Editor& editor, BlockId block, BlockId first, BlockId second) {
  Function& fn = editor.fn();
  const auto key = [&](ValueId id) {
    std::vector<ValueId> operands = fn[id].operands;
    for (ValueId& operand : operands) operand = editor.resolve(operand);
    return std::tuple(fn[id].op, fn[id].type, fn[id].imm, fn[id].symbol, operands);
  };
  std::map<decltype(key({})), ValueId> of_first;
  for (const ValueId id : fn[first].insts) {
    // A call before it may never return, so it must be defined whatever its operands.
    if (is_always_defined(fn, fn[id]) && fn[id].type != kI1) of_first.emplace(key(id), id);
  }
  for (const ValueId id : fn[second].insts) {
    const auto twin = of_first.find(key(id));
    if (twin == of_first.end()) continue;
    if (std::erase(fn[first].insts, twin->second) != 0) fn[block].insts.push_back(twin->second);
    editor.replace(id, twin->second);
  }
}

PassResult merge_arms(const Function& fn, PassContext& context) {
  Editor editor(fn, context);
  const Cfg& cfg = editor.cfg();
  const auto is_arm = [&](const Edge& edge) { return cfg.predecessors(edge.target).size() == 1; };
  for (const BlockId block : cfg.order()) {
    const Terminator& end = fn[block].terminator;
    if (end.kind == Terminator::Kind::branch && std::ranges::all_of(end.edges, is_arm))
      merge(editor, block, end.edges[0].target, end.edges[1].target);
  }
  return editor.finish();
}

}  // namespace xcc
