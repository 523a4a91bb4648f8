#include "compiler/machine/distances.h"

namespace xcc::mir {

// Small locals usually get page zero.
static unsigned likely_size(const Inst& inst, const Program& program) {
  constexpr unsigned kDispatchSize = 13, kLargestInZeroPage = 2;
  if (inst.kind == Inst::Kind::label) return 0;
  if (inst.kind == Inst::Kind::jump_table) return kDispatchSize;
  if (inst.kind == Inst::Kind::inline_asm)
    return 3 * program.asm_blocks[inst.operand.offset].code.size();
  const Symbol* symbol = inst.operand.symbol ? &program.symbols[inst.operand.symbol] : nullptr;
  return size_of(inst, symbol != nullptr && symbol->kind == Symbol::Kind::local &&
                           symbol->size <= kLargestInZeroPage);
}

Distances::Distances(const Function& fn, const Program& program, const FlowGraph& graph)
    : fn_(fn),
      graph_(graph),
      is_assembly_(program.symbols[fn.symbol].assembled),
      offsets_{0},
      growth_(fn.code.size()) {
  for (const Inst& inst : fn.code) offsets_.push_back(offsets_.back() + likely_size(inst, program));
}

bool Distances::make_room(size_t position, int64_t size) {
  size_t first = position;
  while (first > 0 && between(first, position) <= kReach) --first;
  std::vector<size_t> over;
  for (size_t i = first; i < fn_.code.size() && (i < position || between(i, position) <= kReach);
       ++i) {
    if (fn_.code[i].mode != Mode::relative) continue;
    const LabelId label = fn_.code[i].operand.label;
    const int64_t spare = slack(i, label);
    if (spare < 0 || (i < position) == (position_of(label) < position)) continue;
    if (spare < growth_[i] + size) return false;
    over.push_back(i);
  }
  for (const size_t i : over) growth_[i] += size;
  return true;
}

}  // namespace xcc::mir
