#include "compiler/passes/editing/witness_writer.h"

#include <algorithm>

namespace xcc {

using namespace ir;
using witness::ExprId;
using witness::Side;

WitnessWriter::WitnessWriter(const Editor& editor)
    : editor_(editor),
      source_(editor.source()),
      target_(editor.fn()),
      target_cfg_(target_),
      liveness_(source_, editor.cfg()),
      source_variables_(source_.values.size()),
      target_variables_(target_.values.size()) {}

ExprId WitnessWriter::express(ValueId value, BlockId block) {
  value = editor_.resolve(value);
  if (!value) return {};
  if (target_cfg_.block_of(value) && (!block || target_cfg_.is_available(target_, value, block))) {
    ExprId& variable = target_variables_[value];
    return variable ? variable : variable = witness_.value(Side::target, value);
  }
  if (const auto found = expansions_.find(value); found != expansions_.end()) return found->second;
  return expansions_[value] = expand(value, block);
}

ExprId WitnessWriter::expand(ValueId value, BlockId block) {
  const Inst& inst = target_[value];
  if (!is_pure(inst.op)) return {};
  std::vector<ExprId> operands;
  for (const ValueId operand : inst.operands) {
    if (!operands.emplace_back(express(operand, block))) return {};
  }
  return witness_.apply(inst.op, inst.type, std::move(operands), inst.imm, inst.symbol);
}

ExprId WitnessWriter::in_source(ValueId value) {
  if (const auto bits = source_.known(value)) return witness_.constant(source_[value].type, *bits);
  ExprId& variable = source_variables_[value];
  return variable ? variable : variable = witness_.value(Side::source, value);
}

ExprId WitnessWriter::completed(ValueId partial, ExprId image, ExprId whole) {
  const Type type = source_[partial].type;
  const unsigned low = editor_.low_bits_.at(partial);
  return witness_.apply(
      Op::concat, type,
      {witness_.apply(Op::extract, Type::integer(low), {image}),
       witness_.apply(Op::extract, Type::integer(type.width - low), {whole}, low)});
}

void WitnessWriter::relate(witness::Cut& cut, ValueId source, ValueId image) {
  ExprId value = express(image, BlockId(cut.target));
  if (!value) return;
  const ExprId place = in_source(source);
  cut.equations.push_back({place, is_partial(source) ? completed(source, value, place) : value});
}

void WitnessWriter::add_cut(BlockId block, const Editor::BlockGoals& goals) {
  const BlockId origin = editor_.origin(block);
  if (!editor_.cfg().is_reachable(origin)) return;
  expansions_.clear();
  witness::Cut cut{.source = origin.index, .target = block.index};
  for (const auto* values : {&source_[origin].parameters, &liveness_.live_in(origin)}) {
    for (const ValueId value : *values) {
      const auto special = goals.images.find(value);
      relate(cut, value, special == goals.images.end() ? value : special->second);
    }
  }
  for (const auto& [pointer, value] : goals.memory) {
    const ExprId address = express(pointer, block), held = express(value, block);
    if (address && held)
      cut.equations.push_back({witness_.memory(Side::source, target_[value].type, address), held});
  }
  for (const auto& [pointer, value] : goals.stale_memory)
    cut.differing.push_back(
        witness_.memory(Side::source, target_[value].type, express(pointer, block)));
  for (const ValueId condition : goals.invariants) {
    if (const ExprId holds = express(condition, block)) cut.invariants.push_back(holds);
  }
  witness_.cuts.push_back(std::move(cut));
}

ExprId WitnessWriter::accessed_pointer(const Inst& access) {
  ExprId pointer = express(access.pointer(), {});
  if (access.imm != 0)
    pointer = witness_.apply(Op::ptr_add, kPtr, {pointer, witness_.constant(kI16, access.imm)});
  if (!access.index()) return pointer;
  const ExprId index = witness_.apply(Op::zext, kI16, {express(access.index(), {})});
  return witness_.apply(Op::ptr_add, kPtr, {pointer, index});
}

// The prover compares the low bits of two sums as sums, but not bits that are taken from higher up.
void WitnessWriter::hint_at_partial_sum(ValueId id) {
  const Inst& sum = source_[id];
  if ((sum.op != Op::add && sum.op != Op::sub) || !is_partial(id)) return;
  const ExprId whole =
      witness_.apply(sum.op, sum.type, {in_source(sum.operands[0]), in_source(sum.operands[1])});
  if (const ExprId image = express(id, {})) witness_.value_hints[id] = completed(id, image, whole);
}

void WitnessWriter::add_hints(ValueId id) {
  const Inst &before = source_[id], &after = target_[id];
  const bool drops_low_bits = before.op == Op::lshr || before.op == Op::ashr ||
                              (before.op == Op::extract && before.imm != 0);
  if (drops_low_bits) hint_at_partial_sum(before.operands[0]);
  const auto has_lost_bits = [&](ValueId operand) { return is_partial(operand); };
  if (editor_.resolve(id) != id ||
      (is_pure(before.op) && std::ranges::any_of(before.operands, has_lost_bits))) {
    const bool is_whole = is_pure(before.op) && !is_partial(id);
    if (const ExprId image = is_whole ? express(id, {}) : ExprId{})
      witness_.value_hints[id] = image;
  } else if (is_access(before.op) && after.op == before.op && target_cfg_.block_of(id)) {
    const bool is_same = editor_.resolve(before.pointer()) == after.pointer() &&
                         editor_.resolve(before.index()) == after.index() &&
                         before.imm == after.imm;
    if (!is_same) witness_.pointer_hints[id] = accessed_pointer(after);
  }
}

witness::Witness WitnessWriter::write() {
  const Editor::BlockGoals no_goals;
  for (const BlockId block : target_cfg_.order()) {
    const auto goals = editor_.goals_.find(block);
    add_cut(block, goals == editor_.goals_.end() ? no_goals : goals->second);
  }
  expansions_.clear();
  for (const BlockId block : editor_.cfg().order()) {
    // After a deleted store the two memories have different histories, which loads would inherit.
    bool has_lost_store = false;
    for (const ValueId id : source_[block].insts) {
      add_hints(id);
      has_lost_store |= source_[id].op == Op::store && !editor_.resolve(id);
      if (has_lost_store && source_[id].op == Op::load && target_cfg_.block_of(id))
        witness_.value_hints[id] = express(id, {});
    }
  }
  for (const auto& [source, image] : editor_.accesses_) {
    witness_.pointer_hints[source] = accessed_pointer(target_[image]);
    // The later bytes of a split load may be addressed in another way than the first.
    const bool is_split_load = source_[source].op == Op::load && source != image;
    if (const ExprId bytes = is_split_load ? express(source, {}) : ExprId{})
      witness_.value_hints[source] = bytes;
  }
  witness_.opened_tables.assign(editor_.opened_tables_.begin(), editor_.opened_tables_.end());
  return std::move(witness_);
}

}  // namespace xcc
