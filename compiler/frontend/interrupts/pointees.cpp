// Integers carry pointees too, since a pointer keeps its object when it is copied as bytes.
#include "compiler/frontend/interrupts/pointees.h"

#include <algorithm>

#include "semantics/ir/handlers.h"

namespace xcc::c {

using namespace ir;

static BitSet only(SymbolId id) {
  BitSet set;
  set.add(id.index);
  return set;
}

static Symbols listed(const BitSet& set) {
  Symbols symbols;
  set.for_each([&](size_t index) { symbols.emplace(index); });
  return symbols;
}

Pointees::Pointees(const Module& program, const MemoryMap& map)
    : program_(program),
      map_(map),
      contents_(program.symbols.size() + 1),
      absolute_(only(elsewhere())) {
  for (const SymbolId id : program.symbols.ids()) {
    const Symbol& symbol = program.symbols[id];
    if (symbol.fixed_address && symbol.kind == Symbol::Kind::global)
      absolute_.add_all(at_address(*symbol.fixed_address));
  }
  for (const SymbolId id : program.symbols.ids())
    contents_[id] = first_contents(program.symbols[id]);
  contents_[elsewhere()] = absolute_;
  for (const auto& [id, fn] : program.functions) {
    for (const Inst& inst : fn.values) {
      const bool is_number = inst.op == Op::constant && inst.type.is_pointer && inst.imm != 0;
      values_[id].push_back(is_number                             ? at_address(inst.imm)
                            : is_constant(inst.op) && inst.symbol ? only(inst.symbol)
                                                                  : BitSet{});
    }
  }
  while (std::exchange(has_grown_, false)) {
    for (const auto& entry : program.functions) follow(entry.second);
  }
  given_away_ = as_integers_;
  given_away_.add_all(closure(absolute_));
}

BitSet Pointees::at_address(uint32_t address) const {
  if (map_.touches_io(address, address)) return {};
  BitSet found;
  for (const SymbolId id : program_.symbols.ids()) {
    const Symbol& symbol = program_.symbols[id];
    if (symbol.fixed_address && address - *symbol.fixed_address < std::max(symbol.size, 1U))
      found.add(id.index);
  }
  return found.first_gap(program_.symbols.size()) == 0 ? absolute_ : found;
}

// Any two bytes that are not zero could be an absolute address.
BitSet Pointees::first_contents(const Symbol& object) const {
  BitSet found;
  for (const Relocation& pointer : object.relocations) found.add(pointer.target.index);
  if (std::ranges::any_of(object.data, std::identity{})) found.add_all(absolute_);
  return found;
}

BitSet Pointees::closure(BitSet found) const {
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    for (const SymbolId id : listed(found)) has_grown |= found.add_all(contents_[id]);
  }
  return found;
}

Symbols Pointees::of(const Function& fn, ValueId pointer) const {
  return listed(values_.at(fn.symbol)[pointer]);
}

bool Pointees::leaves(const Function& fn, const Inst& inst) const {
  if (inst.op != Op::call_indirect) return inst.op == Op::inline_asm;
  const Symbols targets = of(fn, inst.operands[0]);
  return targets.empty() || std::ranges::any_of(targets, [&](SymbolId id) {
           return id == elsewhere() || program_.symbols[id].assembled ||
                  (program_.symbols[id].fixed_address && !program_.functions.contains(id));
         });
}

BitSet Pointees::reach_of(const Function& fn, const Inst& inst) const {
  BitSet named;
  for (const ValueId operand : inst.operands) named.add_all(values_.at(fn.symbol)[operand]);
  return closure(std::move(named));
}

Symbols Pointees::within_reach(const Function& fn, const Inst& inst) const {
  return listed(reach_of(fn, inst));
}

Symbols Pointees::callees(const Function& fn, const Inst& call) const {
  Symbols found;
  if (call.op == Op::call) found = {call.symbol};
  if (call.op == Op::call_indirect) found = of(fn, call.operands[0]);
  if (call.op == Op::inline_asm) {
    for (const ValueId operand : call.operands) found.insert(fn[operand].symbol);
  }
  std::erase_if(found, [&](SymbolId id) {
    return !program_.functions.contains(id) || is_handler(program_, id);
  });
  return found;
}

void Pointees::follow(const Function& fn) {
  IdVector<ValueId, BitSet>& values = values_[fn.symbol];
  for (const Block& block : fn.blocks) {
    for (const ValueId id : block.insts) follow(fn, id);
    const Terminator& end = block.terminator;
    if (end.kind == Terminator::Kind::return_ && end.value)
      add(contents_[fn.symbol], values[end.value]);
    for (const auto& [target, arguments] : end.edges) {
      for (size_t i = 0; i < arguments.size(); ++i)
        add(values[fn[target].parameters[i]], values[arguments[i]]);
    }
  }
}

void Pointees::follow(const Function& fn, ValueId id) {
  IdVector<ValueId, BitSet>& values = values_[fn.symbol];
  const Inst& inst = fn[id];
  if (is_call(inst.op) || inst.op == Op::inline_asm) return follow_call(fn, id);
  if (inst.op == Op::store) {
    values[inst.pointer()].for_each(
        [&](size_t object) { add(contents_[SymbolId(object)], values[inst.operands[0]]); });
  } else if (inst.op == Op::load) {
    values[inst.pointer()].for_each(
        [&](size_t object) { add(values[id], contents_[SymbolId(object)]); });
  } else if (inst.op == Op::to_ptr) {
    add(values[id], inst.symbol ? only(inst.symbol) : as_integers_);
    if (!inst.symbol) add(values[id], absolute_);
  } else if (inst.op == Op::ptr_add) {
    add(values[id], values[inst.operands[0]]);
  } else if (!is_comparison(inst.op)) {
    for (const ValueId operand : inst.operands) add(values[id], values[operand]);
    if (inst.op == Op::to_int) add(as_integers_, values[id]);
  }
}

// Code that we cannot see may put any pointer that it finds wherever it can write.
void Pointees::follow_call(const Function& fn, ValueId id) {
  IdVector<ValueId, BitSet>& values = values_[fn.symbol];
  const Inst& call = fn[id];
  const size_t first = call.op == Op::call_indirect ? 1 : 0;
  for (const SymbolId callee : call.op == Op::inline_asm ? Symbols{} : callees(fn, call)) {
    const std::vector<ValueId>& parameters = program_.functions.at(callee)[kEntry].parameters;
    for (size_t i = 0; i < parameters.size() && first + i < call.operands.size(); ++i)
      add(values_[callee][parameters[i]], values[call.operands[first + i]]);
    add(values[id], contents_[callee]);
  }
  if (call.op == Op::call_indirect && of(fn, call.operands[0]).empty()) return;
  if (!leaves(fn, call)) return;
  const BitSet found = reach_of(fn, call);
  add(values[id], found);
  for (const SymbolId named : listed(found)) {
    const auto callee = program_.functions.find(named);
    if (callee != program_.functions.end()) {
      for (const ValueId parameter : callee->second[kEntry].parameters)
        add(values_[named][parameter], found);
    } else if (named == elsewhere() || !program_.symbols[named].is_constant) {
      add(contents_[named], found);
    }
  }
}

}  // namespace xcc::c
