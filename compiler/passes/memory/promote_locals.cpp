// Keeps a local in SSA values if it is only ever loaded and stored at constant offsets.
//
//     store %a, @x                 jump next(%a)
//     jump next             =>   next(%x: i16):
//   next:
//     %x = load i16 @x
//
// A local is cut into slots at the ends of all its accesses, so structs and unions qualify too.
// Sound because the local is private, so these are all of its accesses; it starts arbitrary, and
// zero is one choice. Runs first, and again once inlining or unrolling has made addresses constant.
#include <algorithm>
#include <set>

#include "compiler/analysis/uses.h"
#include "compiler/passes/editing/ssa.h"
#include "compiler/passes/editor.h"
#include "compiler/passes/memory/passes.h"

namespace xcc {

using namespace ir;

namespace {

struct Slot {
  Type type;
  BlockValues at_end;
  // For each block that reads the slot before it writes it, a stand-in for what it reads.
  BlockValues stand_ins;
};

using Slots = std::map<unsigned, Slot>;  // by offset

unsigned offset_of(const Function& fn, const Inst& access) {
  return (fn[access.pointer()].imm + access.imm) & 0xFFFF;
}

bool is_plain_access(const Function& fn, const Inst& inst, ValueId address, unsigned size) {
  return is_access(inst.op) && !inst.is_volatile && !inst.index() && inst.pointer() == address &&
         offset_of(fn, inst) + fn.access_type(inst).bytes() <= size;
}

// None if a pointer would be cut in two, and so lose its object.
std::optional<Slots> cut_into_slots(const Function& fn, const std::vector<ValueId>& accesses) {
  std::set<unsigned> borders;
  for (const ValueId id : accesses) {
    const unsigned offset = offset_of(fn, fn[id]);
    borders.insert({offset, offset + fn.access_type(fn[id]).bytes()});
  }
  Slots slots;
  for (const ValueId id : accesses) {
    const Type type = fn.access_type(fn[id]);
    const unsigned offset = offset_of(fn, fn[id]);
    for (auto at = borders.find(offset); *at < offset + type.bytes(); ++at) {
      const unsigned bytes = *std::next(at) - *at;
      if (type.is_pointer && bytes != 2) return std::nullopt;
      Slot& slot = slots.try_emplace(*at, Slot{Type::integer(8 * bytes)}).first->second;
      slot.type.is_pointer |= type.is_pointer;
    }
  }
  return slots;
}

std::map<SymbolId, Slots> find_promotable(const Function& fn, const Cfg& cfg,
                                          const SymbolTable& symbols) {
  std::map<SymbolId, std::vector<ValueId>> accesses;
  for (const SymbolId local : fn.locals) {
    if (!symbols[local].is_exposed) accesses[local];
  }
  const Uses uses(fn, cfg);
  for (const ValueId id : fn.values.ids()) {
    const auto found = accesses.find(fn[id].symbol);
    if (found == accesses.end()) continue;
    bool is_plain = is_constant(fn[id].op);
    for (const Use& use : uses.of(id)) {
      is_plain &= use.user && is_plain_access(fn, fn[use.user], id, symbols[found->first].size);
      found->second.push_back(use.user);
    }
    if (!is_plain) accesses.erase(found);
  }
  std::map<SymbolId, Slots> promotable;
  for (const auto& [local, list] : accesses) {
    if (auto slots = cut_into_slots(fn, list)) promotable[local] = std::move(*slots);
  }
  return promotable;
}

ValueId cast(Editor& editor, ValueId value, Type type) {
  if (editor.fn()[value].type == type) return value;
  return editor.emit(type.is_pointer ? Op::to_ptr : Op::to_int, type, {value});
}

ValueId read(Editor& editor, Slot& slot) {
  const BlockId block = editor.block();
  if (const auto set = slot.at_end.find(block); set != slot.at_end.end()) return set->second;
  if (block == kEntry) return editor.fn().constant(slot.type, 0);
  ValueId& stand_in = slot.stand_ins[block];
  return stand_in ? stand_in : stand_in = editor.ghost(Op::parameter, slot.type, {});
}

void promote_access(Editor& editor, ValueId id, Slots& slots) {
  const Inst access = editor.fn()[id];
  const Type type = editor.fn().access_type(access);
  const unsigned offset = offset_of(editor.source(), editor.source()[id]);
  const auto first = slots.find(offset), last = slots.lower_bound(offset + type.bytes());
  const bool is_whole = std::next(first) == last;
  std::vector<ValueId> parts;
  for (auto at = first; at != last; ++at) {
    Slot& slot = at->second;
    const Type part = is_whole ? type : Type::integer(slot.type.width);
    if (access.op == Op::load) {
      parts.push_back(cast(editor, read(editor, slot), part));
      continue;
    }
    ValueId value = access.operands[0];
    if (!is_whole) value = editor.emit(Op::extract, part, {value}, 8 * (at->first - offset));
    slot.at_end[editor.block()] = cast(editor, value, slot.type);
  }
  if (access.op == Op::store) return editor.remove(id);
  editor.replace(id, is_whole ? parts[0] : editor.emit(Op::concat, type, parts));
}

void connect(Editor& editor, ValueId address, Slot& slot) {
  slot.at_end.emplace(kEntry, editor.fn().constant(slot.type, 0));
  std::vector<BlockId> readers;
  for (const auto& [block, stand_in] : slot.stand_ins) readers.push_back(block);
  for (const auto& [block, value] :
       values_on_entry(editor.fn(), editor.cfg(), slot.type, slot.at_end, readers)) {
    editor.relate_memory(block, address, value);
    if (slot.stand_ins.contains(block)) editor.replace(slot.stand_ins[block], value);
  }
}

}  // namespace

PassResult promote_locals(const Function& fn, PassContext& context) {
  if (fn.locals.empty()) return std::nullopt;
  Editor editor(fn, context);
  auto promotable = find_promotable(fn, editor.cfg(), context.module.symbols);
  if (promotable.empty()) return std::nullopt;
  editor.rewrite_all([&](ValueId id) {
    if (!is_access(fn[id].op)) return ValueId{};
    const auto found = promotable.find(fn[fn[id].pointer()].symbol);
    if (found != promotable.end()) promote_access(editor, id, found->second);
    return ValueId{};
  });
  for (auto& [local, slots] : promotable) {
    for (auto& [offset, slot] : slots) connect(editor, editor.fn().address(local, offset), slot);
  }
  std::erase_if(editor.fn().locals, [&](SymbolId local) { return promotable.contains(local); });
  editor.mark_changed();
  return editor.finish();
}

}  // namespace xcc
