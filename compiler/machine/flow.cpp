#include "compiler/machine/flow.h"

#include "compiler/support/postorder.h"

namespace xcc::mir {

std::span<const LabelId> targets_of(const Inst& inst, const Function& fn) {
  if (inst.kind == Inst::Kind::jump_table) return fn.jump_tables[inst.operand.offset];
  const bool jumps = inst.mode == Mode::relative || is(inst, Op::jmp);
  return {&inst.operand.label, jumps && inst.operand.label ? 1U : 0U};
}

size_t skip_labels(const Function& fn, size_t position) {
  while (position < fn.code.size() && fn.code[position].kind == Inst::Kind::label) ++position;
  return position;
}

FlowGraph::FlowGraph(const Function& fn) : block_of(fn.label_count) {
  bool is_open = false;
  for (size_t i = 0; i < fn.code.size(); ++i) {
    const Inst& inst = fn.code[i];
    if (!is_open || inst.kind == Inst::Kind::label) blocks.push_back({.begin = i});
    if (inst.kind == Inst::Kind::label) block_of[inst.operand.label] = blocks.size() - 1;
    blocks.back().end = i + 1;
    is_open = falls_through(inst) && inst.mode != Mode::relative;
  }
  for (size_t b = 0; b < blocks.size(); ++b) {
    const Inst& last = fn.code[blocks[b].end - 1];
    for (const LabelId label : targets_of(last, fn))
      blocks[b].successors.push_back(block_of[label]);
    if (falls_through(last) && b + 1 < blocks.size()) blocks[b].successors.push_back(b + 1);
  }
  if (blocks.empty()) return;
  postorder =
      postorder_from(0, blocks.size(), [&](size_t b) -> auto& { return blocks[b].successors; });
  for (const size_t b : postorder) blocks[b].is_reached = true;
}

std::vector<size_t> FlowGraph::count_entries() const {
  std::vector<size_t> entries(blocks.size());
  ++entries.at(0);
  for (const Block& block : blocks) {
    for (const size_t successor : block.successors) ++entries[successor];
  }
  return entries;
}

}  // namespace xcc::mir
