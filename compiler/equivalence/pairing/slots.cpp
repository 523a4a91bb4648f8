#include "compiler/equivalence/pairing/slots.h"

#include <ranges>

namespace xcc::equivalence {

using namespace ir;

std::optional<Slot> slot_of(const SymbolTable& symbols, const Function& fn, const Inst& inst) {
  if (!is_access(inst.op) || inst.is_volatile || inst.index()) return std::nullopt;
  const Inst& pointer = fn[inst.pointer()];
  if (pointer.op != Op::address) return std::nullopt;
  const Slot slot{pointer.symbol, static_cast<uint16_t>(pointer.imm + inst.imm),
                  fn.access_type(inst)};
  if (slot.offset + slot.type.bytes() > symbols[slot.object].size) return std::nullopt;
  return slot;
}

static void step_back(std::set<Slot>& live, const Slot& slot, bool is_store) {
  if (!is_store) live.insert(slot);
  for (auto at = live.lower_bound({slot.object, slot.offset});
       is_store && at != live.end() && at->object == slot.object;) {
    const bool is_covered = at->offset + at->type.bytes() <= slot.offset + slot.type.bytes();
    at = is_covered ? live.erase(at) : std::next(at);
  }
}

IdVector<BlockId, std::set<Slot>> live_slots(const SymbolTable& symbols, const Function& fn) {
  IdVector<BlockId, std::set<Slot>> live_in(fn.blocks.size());
  const std::vector<BlockId> order = reverse_postorder(fn);
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    for (const BlockId block : order | std::views::reverse) {
      std::set<Slot> live;
      for (const Edge& edge : fn[block].terminator.edges)
        live.insert(live_in[edge.target].begin(), live_in[edge.target].end());
      for (const ValueId id : fn[block].insts | std::views::reverse) {
        const auto slot = slot_of(symbols, fn, fn[id]);
        if (slot && symbols[slot->object].kind == Symbol::Kind::local)
          step_back(live, *slot, fn[id].op == Op::store);
      }
      has_grown |= live != live_in[block];
      live_in[block] = std::move(live);
    }
  }
  return live_in;
}

std::set<SymbolId> intricate_locals(const SymbolTable& symbols, const Function& fn) {
  std::set<SymbolId> found;
  const auto add = [&](SymbolId object) {
    if (object && symbols[object].kind == Symbol::Kind::local) found.insert(object);
  };
  for (const Block& block : fn.blocks) {
    for (const ValueId id : block.insts) {
      const Inst& inst = fn[id];
      add(inst.symbol);
      for (size_t i = 0; i < inst.operands.size(); ++i) {
        if (i != inst.pointer_position() || !slot_of(symbols, fn, inst))
          add(fn[inst.operands[i]].symbol);
      }
    }
    for_each_operand(block.terminator, [&](ValueId id) { add(fn[id].symbol); });
  }
  const auto live = live_slots(symbols, fn);
  for (const Slot& slot : live[kEntry]) add(slot.object);
  return found;
}

std::string_view short_name(const Symbol& symbol) {
  const std::string_view name = symbol.name;
  const bool has_prefix = symbol.kind == Symbol::Kind::local || name.starts_with("static.");
  return has_prefix ? name.substr(name.find('.') + 1) : name;
}

}  // namespace xcc::equivalence
