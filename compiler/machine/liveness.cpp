#include "compiler/machine/liveness.h"

#include <unordered_set>

namespace xcc::mir {
namespace {

constexpr uint32_t kLargestFollowed = 8;

const Contract* contract_of(const Program& program, const Inst& call) {
  const auto callee = program.functions.find(call.operand.symbol);
  return callee == program.functions.end() ? nullptr : &callee->second.contract;
}

bool is_direct(const Inst& inst) {
  return inst.mode == Mode::indirect_y || (inst.mode == Mode::absolute && !inst.is_volatile);
}

}  // namespace

Effects effects_in(const Program& program, const Inst& inst) {
  Effects effects = effects_of(inst);
  if (!is_call(inst)) return effects;
  const Contract* contract = contract_of(program, inst);
  effects.writes = Registers::all();
  if (contract == nullptr) {
    effects.reads = Registers::all();
    return effects;
  }
  for (const Location& input : contract->inputs) {
    if (!input.symbol) effects.reads.add(input.reg);
  }
  for (const Register kept : contract->preserved) effects.writes = effects.writes - Registers{kept};
  return effects;
}

Liveness::Liveness(const Function& fn, const Program& program, const FlowGraph& graph)
    : fn_(fn), program_(program), graph_(graph), before_(graph.blocks.size()) {
  number_slots();
  for (bool grew = true; grew;) {
    grew = false;
    for (const size_t block : graph.postorder) {
      State state = after(block);
      for (size_t i = graph.blocks[block].end; i-- > graph.blocks[block].begin;)
        step_back(fn.code[i], state);
      grew |=
          before_[block].slots.add_all(state.slots) || before_[block].registers != state.registers;
      before_[block].registers = state.registers;
    }
  }
}

void Liveness::number_slots() {
  std::unordered_set<SymbolId> escaped;
  for (const Inst& inst : fn_.code) {
    if (inst.operand.symbol && !is_direct(inst)) escaped.insert(inst.operand.symbol);
    if (inst.object) escaped.insert(inst.object);
    if (inst.kind != Inst::Kind::inline_asm) continue;
    for (const Inst& inner : program_.asm_blocks[inst.operand.offset].code)
      escaped.insert(inner.operand.symbol);
  }
  for (const SymbolId id : fn_.locals) {
    const Symbol& local = program_.symbols[id];
    if (local.is_exposed || local.size > kLargestFollowed || escaped.contains(id)) continue;
    first_slot_[id] = slots_.size();
    for (uint32_t i = 0; i < local.size; ++i)
      slots_.push_back({.symbol = id, .offset = static_cast<int32_t>(i)});
  }
}

std::optional<size_t> Liveness::slot_of(SymbolId symbol, int32_t offset) const {
  const auto first = first_slot_.find(symbol);
  if (first == first_slot_.end() || static_cast<uint32_t>(offset) >= program_.symbols[symbol].size)
    return std::nullopt;
  return first->second + offset;
}

std::optional<size_t> Liveness::slot_written(const Inst& inst) const {
  if (inst.mode != Mode::absolute || !effects_of(inst).writes_memory) return std::nullopt;
  return slot_of(inst.operand.symbol, inst.operand.offset);
}

Liveness::State Liveness::after(size_t block) const {
  State state;
  for (const size_t successor : graph_.blocks[block].successors) {
    state.registers = state.registers | before_[successor].registers;
    state.slots.add_all(before_[successor].slots);
  }
  return state;
}

void Liveness::use(const Location& location, State& state) const {
  if (!location.symbol) {
    state.registers.add(location.reg);
  } else if (const auto slot = slot_of(location.symbol, location.offset)) {
    state.slots.add(*slot);
  }
}

void Liveness::step_back(const Inst& inst, State& state) const {
  if (is(inst, Op::rts) || (is(inst, Op::jmp) && is_call(inst))) {
    for (const Location& output : fn_.contract.outputs) use(output, state);
    for (const Register kept : fn_.contract.preserved) state.registers.add(kept);
  }
  const Effects effects = effects_in(program_, inst);
  state.registers = (state.registers - effects.writes) | effects.reads;
  if (const auto slot = slot_written(inst)) state.slots.remove(*slot);
  if (const Contract* contract = is_call(inst) ? contract_of(program_, inst) : nullptr) {
    for (const Location& input : contract->inputs) use(input, state);
  }
  const auto& [symbol, label, offset, part] = inst.operand;
  if (!symbol) return;
  if (effects.reads_memory || uses_pointer(inst.mode))
    use({.symbol = symbol, .offset = offset}, state);
  if (uses_pointer(inst.mode)) use({.symbol = symbol, .offset = offset + 1}, state);
}

}  // namespace xcc::mir
