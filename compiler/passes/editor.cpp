#include "compiler/passes/editor.h"

#include <algorithm>

#include "compiler/passes/editing/fold.h"
#include "compiler/passes/editing/witness_writer.h"

namespace xcc {

using namespace ir;

Editor::Editor(const Function& source, const Options& options)
    : source_(source),
      cfg_(source),
      fn_(source),
      needs_witness_(options.validation != Validation::off) {}

void Editor::move_to_end(BlockId block) {
  block_ = block;
  line_ = fn_[block].terminator.line;
}

ValueId Editor::emit(Inst inst) {
  if (const ValueId constant = fold(fn_, inst, inst.operands)) return constant;
  inst.line = line_;
  return block_ ? fn_.append(block_, std::move(inst)) : fn_.values.add(std::move(inst));
}

ValueId Editor::emit(Op op, Type type, std::vector<ValueId> operands, uint64_t imm) {
  return emit({.op = op, .type = type, .operands = std::move(operands), .imm = imm});
}

ValueId Editor::emit_with(Op op, ValueId left, uint64_t right) {
  const Type type = fn_[left].type;
  const Type right_type = is_shift(op) ? kI8 : op == Op::ptr_add ? kI16 : type;
  return emit(op, is_comparison(op) ? kI1 : type, {left, fn_.constant(right_type, right)});
}

ValueId Editor::resize(ValueId value, Type type, Op extension) {
  const Inst& inst = fn_[value];
  if (inst.type == type) return value;
  const bool shrinks = type.width < inst.type.width;
  if (inst.op == Op::zext || (inst.op == Op::sext && (shrinks || extension == Op::sext)))
    return resize(inst.operands[0], type, inst.op);
  if (shrinks && inst.op == Op::extract) return emit(Op::extract, type, inst.operands, inst.imm);
  return emit(shrinks ? Op::extract : extension, type, {value});
}

ValueId Editor::ghost(Op op, Type type, std::vector<ValueId> operands, uint64_t imm) {
  return fn_.values.add({.op = op, .type = type, .operands = std::move(operands), .imm = imm});
}

BlockId Editor::split_before(BlockId block, ValueId inst) {
  const BlockId rest = fn_.blocks.add({.terminator = fn_[block].terminator});
  std::vector<ValueId>& insts = fn_[block].insts;
  const auto position = std::ranges::find(insts, inst);
  fn_[rest].insts.assign(position, insts.end());
  insts.erase(position, insts.end());
  move_to_end(block);
  return rest;
}

BlockId Editor::split_edge(BlockId from, size_t edge) {
  const Terminator& end = fn_[from].terminator;
  const BlockId between = fn_.blocks.add(
      {.terminator = {
           .kind = Terminator::Kind::jump, .edges = {end.edges[edge]}, .line = end.line}});
  fn_[from].terminator.edges[edge] = {between};
  return between;
}

void Editor::prepend(BlockId block, ValueId ghost) {
  fn_[block].insts.insert(fn_[block].insts.begin(), ghost);
}

void Editor::replace(ValueId old, ValueId image) {
  while (!images_.contains(old)) images_.add(ValueId(images_.size()));
  images_[old] = image;
  is_changed_ |= old != image;
}

void Editor::remove(ValueId id) { replace(id, {}); }

ValueId Editor::resolve(ValueId id) const {
  ValueId last = id;
  while (images_.contains(last) && images_[last] != last) last = images_[last];
  while (id != last) id = std::exchange(images_[id], last);
  return last;
}

void Editor::relate_memory(BlockId block, ValueId pointer, ValueId value) {
  if (needs_witness_) goals_[block].memory.emplace_back(pointer, value);
}

void Editor::relate_stale_memory(BlockId block, ValueId pointer, ValueId value) {
  relate_memory(block, pointer, value);
  if (needs_witness_) goals_[block].stale_memory.emplace_back(pointer, value);
}

void Editor::add_invariant(BlockId block, ValueId condition) {
  if (needs_witness_) goals_[block].invariants.push_back(condition);
}

BlockId Editor::add_copy_of(BlockId source) {
  const BlockId copy = fn_.blocks.add({});
  goals_[copy].origin = source;
  is_changed_ = true;
  return copy;
}

BlockId Editor::origin(BlockId block) const {
  const auto found = goals_.find(block);
  return found != goals_.end() && found->second.origin ? found->second.origin : block;
}

void Editor::relate_at(BlockId block, ValueId source, ValueId image) {
  if (needs_witness_) goals_[block].images[source] = image;
}

void Editor::apply_replacements() {
  const auto is_gone = [&](ValueId id) { return resolve(id) != id; };
  const std::vector<BlockId> order = reverse_postorder(fn_);
  for (const BlockId block : order) {
    std::erase_if(fn_[block].insts, is_gone);
    for (const ValueId id : fn_[block].insts) {
      for (ValueId& operand : fn_[id].operands) operand = resolve(operand);
    }
    for (Edge& edge : fn_[block].terminator.edges) {
      const auto& parameters = fn_[edge.target].parameters;
      size_t kept = 0;
      for (size_t i = 0; i < parameters.size(); ++i) {
        if (!is_gone(parameters[i])) edge.arguments[kept++] = edge.arguments[i];
      }
      edge.arguments.resize(kept);
    }
    for_each_operand(fn_[block].terminator, [&](ValueId& id) { id = resolve(id); });
  }
  for (const BlockId block : order) std::erase_if(fn_[block].parameters, is_gone);
}

PassResult Editor::finish() {
  if (!is_changed_) return std::nullopt;
  apply_replacements();
  witness::Witness witness = needs_witness_ ? WitnessWriter(*this).write() : witness::Witness{};
  return Rewrite<Function>{std::move(fn_), std::move(witness)};
}

}  // namespace xcc
