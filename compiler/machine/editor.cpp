#include "compiler/machine/editor.h"

namespace xcc::mir {

using witness::ExprId;
using witness::Side;

Editor::Editor(const Function& source, const Program& program)
    : source_(source), program_(program), graph_(source), label_count_(source.label_count) {}

const Liveness& Editor::liveness() {
  if (!liveness_) liveness_.emplace(source_, program_, graph_);
  return *liveness_;
}

Registers Editor::live_after(size_t position) {
  if (live_after_.empty()) {
    live_after_.resize(source_.code.size(), Registers::all());
    liveness().for_each_inst(
        [&](size_t i, const Liveness::State& after) { live_after_[i] = after.registers; });
  }
  return live_after_[position];
}

void Editor::replace(size_t position, std::vector<Inst> replacement) {
  for (Inst& inst : replacement) {
    inst.frequency = source_.code[position].frequency;
    inst.line = source_.code[position].line;
  }
  replacements_[position] = std::move(replacement);
}

void Editor::erase_dead(size_t position) {
  if (const auto slot = liveness().slot_written(source_.code[position])) stale_slots_.insert(*slot);
  erase(position);
}

void Editor::replace_table(size_t table, std::vector<LabelId> labels) {
  if (labels != source_.jump_tables[table]) tables_[table] = std::move(labels);
}

void Editor::retarget(size_t position, const std::vector<LabelId>& labels) {
  Inst inst = source_.code[position];
  if (inst.kind == Inst::Kind::jump_table) {
    replace_table(inst.operand.offset, labels);
  } else if (!labels.empty() && std::exchange(inst.operand.label, labels[0]) != labels[0]) {
    replace(position, {inst});
  }
}

Function Editor::edited() const {
  Function target = source_;
  target.label_count = label_count_;
  for (const auto& [table, labels] : tables_) target.jump_tables[table] = labels;
  target.code.clear();
  auto kept = source_.code.begin();
  for (const auto& [position, replacement] : replacements_) {
    target.code.insert(target.code.end(), kept, source_.code.begin() + position);
    target.code.insert(target.code.end(), replacement.begin(), replacement.end());
    kept = source_.code.begin() + position + 1;
  }
  target.code.insert(target.code.end(), kept, source_.code.end());
  return target;
}

witness::Witness Editor::witness_for(const Function& target, const Facts& facts) {
  witness::Witness proof;
  std::vector<witness::Equation> same;
  for (const Register reg : kRegisters)
    same.push_back({proof.reg(Side::source, reg), proof.reg(Side::target, reg)});
  std::map<size_t, ExprId> stale;
  for (const size_t slot : stale_slots_) {
    const Location& byte = liveness().slots()[slot];
    stale[slot] = proof.memory(Side::target, ir::kI8, proof.address(byte.symbol, byte.offset));
  }

  for (const Inst& inst : target.code) {
    const LabelId label = inst.operand.label;
    if (inst.kind != Inst::Kind::label || label.index >= source_.label_count) continue;
    const size_t block = graph_.block_of[label];
    if (!graph_.blocks[block].is_reached) continue;
    const Liveness::State& live = liveness().before(block);
    witness::Cut cut{label.index, label.index};
    if (facts) facts(block, proof, cut);
    for (const Register reg : kRegisters) {
      if (live.registers.contains(reg)) cut.equations.push_back(same[static_cast<size_t>(reg)]);
    }
    for (const auto& [slot, byte] : stale) {
      if (!live.slots.contains(slot)) cut.differing.push_back(byte);
    }
    proof.cuts.push_back(std::move(cut));
  }
  return proof;
}

Rewritten Editor::finish(const Facts& facts) {
  if (source_.is_runtime || (replacements_.empty() && tables_.empty())) return std::nullopt;
  Function target = edited();
  witness::Witness proof = witness_for(target, facts);
  return Rewrite<Function>{std::move(target), std::move(proof)};
}

}  // namespace xcc::mir
