#include "compiler/equivalence/running/layout.h"

#include <algorithm>

namespace xcc::equivalence {

Layout::Layout(const Rivals& rivals) : rivals_(rivals) {
  // Clear of the devices of the usual machines, if there is room.
  constexpr uint32_t kHigh = 0x9100, kLow = 0x0200;
  for (const uint32_t begin : {kHigh, kLow}) {
    bases_.clear();
    begin_ = end_ = begin;
    for (const SymbolId id : rivals.module.symbols.ids()) {
      bases_.add(end_);
      end_ = std::min<uint64_t>(uint64_t{end_} + size(id), 0xFFFF);
    }
    if (fits()) return;
  }
}

uint32_t Layout::size(SymbolId object) const {
  // An array may be declared with no size.
  constexpr uint32_t kUnknownSize = 256;
  const Symbol& symbol = rivals_.symbol(object);
  const bool is_unknown =
      symbol.kind == Symbol::Kind::global && !symbol.is_defined && symbol.size <= 1;
  return is_unknown ? kUnknownSize : std::max(symbol.size, 1U);
}

SymbolId Layout::object_at(uint16_t address) const {
  if (address < begin_ || address >= end_) return {};
  return SymbolId(std::upper_bound(bases_.begin(), bases_.end(), address) - bases_.begin() - 1);
}

Layout::Role Layout::role(SymbolId object) const {
  if (!object) return Role::open;
  const Symbol& symbol = rivals_.symbol(object);
  if (symbol.kind == Symbol::Kind::local) return Role::local;
  if (symbol.is_constant) return symbol.is_defined ? Role::fixed : Role::state;
  if (symbol.kind != Symbol::Kind::global) return Role::fixed;
  if (symbol.is_external || !symbol.is_defined) return Role::open;
  return rivals_.is_shared(object) ? Role::state : Role::fixed;
}

uint64_t Layout::initial_cell(SymbolId object, uint32_t offset) const {
  const Symbol& symbol = rivals_.symbol(object);
  for (const Relocation& pointer : symbol.relocations) {
    if (offset - pointer.offset >= pointer.size()) continue;
    const unsigned address = base(pointer.target) + pointer.addend;
    if (pointer.size() == 1)
      return address >> (pointer.part == Relocation::Part::high ? 8 : 0) & 0xFF;
    return (address >> 8 * (offset - pointer.offset) & 0xFF) | tag_of(pointer.target) << 8;
  }
  return offset < symbol.data.size() ? symbol.data[offset] : 0;
}

}  // namespace xcc::equivalence
