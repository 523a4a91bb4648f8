#include "compiler/frontend/whole_program/placement.h"

#include <algorithm>

#include "semantics/image/memory_map.h"

namespace xcc::c {
namespace {

using namespace ir;

// The address that stands for a symbol, if any. CHR data is not in the processor's memory.
std::optional<uint16_t> number_for(const Module& program, SymbolId id) {
  if (!id || program.functions.contains(id) || program.symbols[id].section == kChrSection)
    return {};
  return program.symbols[id].fixed_address;
}

// Assembly keeps its names.
void replace_uses(const Module& program, Function& fn) {
  const auto replace = [&](ValueId value) {
    const auto address = number_for(program, fn[value].symbol);
    if (fn[value].op != Op::address || !address) return value;
    return fn.constant(kPtr, static_cast<uint16_t>(*address + fn[value].imm));
  };
  for (Block& block : fn.blocks) {
    for (const ValueId id : block.insts) {
      Inst inst = fn[id];
      if (inst.op != Op::inline_asm)
        std::ranges::transform(inst.operands, inst.operands.begin(), replace);
      if (const auto address = number_for(program, inst.symbol)) {
        inst.symbol = {};
        if (inst.op == Op::call) {
          inst.op = Op::call_indirect;
          inst.operands.insert(inst.operands.begin(), fn.constant(kPtr, *address));
        }
      }
      fn[id] = std::move(inst);
    }
    for_each_operand(block.terminator, [&](ValueId& value) { value = replace(value); });
  }
  compact(fn);
}

void replace_pointers(const Module& program, Symbol& object) {
  std::erase_if(object.relocations, [&](const Relocation& pointer) {
    const auto address = number_for(program, pointer.target);
    if (!address || object.assembled) return false;
    object.data.resize(std::max<size_t>(object.data.size(), pointer.offset + pointer.size()));
    return pointer.apply(*address, object.data);
  });
}

}  // namespace

void apply_placements(Module& program) {
  if (std::ranges::none_of(program.symbols, &Symbol::is_placed)) return;
  for (auto& [id, fn] : program.functions) {
    replace_uses(program, fn);
    Symbol& symbol = program.symbols[id];
    if (symbol.is_placed() && !fn.always_inline) fn.never_inline = true;
    if (symbol.fixed_address) symbol.is_exposed = true;
  }
  for (Symbol& symbol : program.symbols) {
    replace_pointers(program, symbol);
    if (symbol.fixed_address && !symbol.is_defined) symbol.kind = Symbol::Kind::global;
  }
}

}  // namespace xcc::c
