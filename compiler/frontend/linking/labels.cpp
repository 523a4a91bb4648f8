#include "compiler/frontend/linking/labels.h"

#include <fmt/core.h>

#include "semantics/support/error.h"

namespace xcc::c {
namespace {

constexpr unsigned kLongestChain = 64;

bool is_label(const SymbolTable& symbols, SymbolId id) {
  return id && symbols[id].is_defined && symbols[id].assembled.role == Assembled::Role::label;
}

// An offset from a symbol, or without one a number.
struct Address {
  SymbolId symbol;
  uint16_t offset = 0;
};

Address follow(const SymbolTable& symbols, Address address) {
  for (unsigned links = 0; is_label(symbols, address.symbol); ++links) {
    const Symbol& label = symbols[address.symbol];
    if (links == kLongestChain)
      throw InputError(fmt::format("'{}' is defined in terms of itself", label.name));
    std::vector<uint8_t> bytes = label.data;
    bytes.resize(2);
    const bool is_number = label.relocations.empty();
    address.offset += is_number ? bytes[0] + 256 * bytes[1] : label.relocations[0].addend & 0xFFFF;
    address.symbol = is_number ? SymbolId{} : label.relocations[0].target;
  }
  return address;
}

// The linker moves a variable of C to page zero if it is needed there, and nothing else.
bool can_lie_in_zero_page(const Symbol& symbol) {
  return symbol.kind == Symbol::Kind::global && (symbol.in_zero_page || !symbol.assembled);
}

void resolve_data(const SymbolTable& symbols, Symbol& object) {
  for (Relocation pointer : std::exchange(object.relocations, {})) {
    const std::string& name = symbols[pointer.target].name;
    if (is_label(symbols, pointer.target)) {
      const Address address =
          follow(symbols, {pointer.target, static_cast<uint16_t>(pointer.addend)});
      pointer.target = address.symbol;
      pointer.addend = static_cast<int16_t>(address.offset);
    }
    bool fits = true;
    if (pointer.target) {
      fits =
          pointer.part != Relocation::Part::byte || can_lie_in_zero_page(symbols[pointer.target]);
      object.relocations.push_back(pointer);
    } else {
      object.data.resize(std::max<size_t>(object.data.size(), pointer.offset + pointer.size()));
      fits = pointer.apply(0, object.data);
    }
    if (!fits) {
      throw InputError(
          fmt::format("'{}' uses '{}' as one byte, but it is not in page zero", object.name, name));
    }
  }
}

void resolve_operand(const SymbolTable& symbols, ir::Inst& inst) {
  const Address address = follow(symbols, {inst.symbol, static_cast<uint16_t>(inst.imm)});
  inst.symbol = address.symbol;
  if (inst.op == ir::Op::to_ptr) return;
  inst.imm = address.offset;
  if (address.symbol) return;
  if (inst.op != ir::Op::address)
    inst.imm = inst.op == ir::Op::address_low ? address.offset & 0xFF : address.offset >> 8;
  inst.op = ir::Op::constant;
}

void resolve_code(const SymbolTable& symbols, ir::Function& fn) {
  bool has_changed = false;
  // The address of a callee is added at the end, and so is resolved in its turn.
  for (ir::ValueId id(0); fn.values.contains(id); ++id.index) {
    if (!is_label(symbols, fn[id].symbol)) continue;
    has_changed = true;
    if (fn[id].op != ir::Op::call) {
      resolve_operand(symbols, fn[id]);
      continue;
    }
    const ir::ValueId callee = fn.address(std::exchange(fn[id].symbol, {}));
    fn[id].op = ir::Op::call_indirect;
    fn[id].operands.insert(fn[id].operands.begin(), callee);
  }
  if (has_changed) ir::compact(fn);
}

}  // namespace

void resolve_labels(ir::Module& program) {
  SymbolTable& symbols = program.symbols;
  for (auto& entry : program.functions) resolve_code(symbols, entry.second);
  for (const SymbolId id : symbols.ids()) {
    if (!is_label(symbols, id)) resolve_data(symbols, symbols[id]);
  }
  for (const SymbolId id : symbols.ids()) {
    if (is_label(symbols, id))
      symbols[id] = {.name = symbols[id].name, .kind = Symbol::Kind::removed};
  }
}

}  // namespace xcc::c
