#include "verifier/image/bus.h"

#include "semantics/mir/effects.h"
#include "verifier/image/refuse.h"

namespace xcc::verifier {
namespace {

using mir::Mode;

uint16_t in_page_of(uint16_t base, uint16_t address) {
  return base - base % kPageSize + address % kPageSize;
}

class BusRule {
 public:
  BusRule(const Reach& reach, const AddressSpace& space) : reach_(reach), space_(space) {
    for (const SymbolId object : reach.objects) {
      if (is_plain(object) || !is_near_io(object)) continue;
      near_io_[object] = true;
      if (reach.program.symbols[object].is_exposed) exposed_near_io_ = true;
    }
  }

  bool touches_io(const Decoded& code) const {
    const auto [op, mode, kind, is_documented] = code.opcode;
    if (mode == Mode::implied) return space_.is_io(code.end());
    if (mode == Mode::relative)
      return space_.is_io(code.end()) || space_.is_io(in_page_of(code.end(), code.operand));
    const bool is_computed = mode == Mode::indirect_y;
    // What assembly does to a plain address is its writer's choice.
    if (code.is_assembly && is_plain(code.inst->operand.symbol) && !is_computed) return false;
    switch (mode) {
      case Mode::zero_page_x:
      case Mode::zero_page_y:
      case Mode::indirect_x:
        return space_.is_io(code.operand);
      case Mode::absolute_x:
      case Mode::absolute_y:
        return indexing_touches_io(code);
      case Mode::indirect_y: {
        const SymbolId object = code.inst->object;
        return near_io_.contains(object) ? near_io_[object] : exposed_near_io_;
      }
      default:
        return kind == cpu::Kind::modify && space_.is_io(code.operand);
    }
  }

 private:
  // Compiled code reaches an object with a fixed address by that number, and CHR data not at all.
  bool is_plain(SymbolId id) const {
    if (!id) return true;
    const Symbol& symbol = reach_.program.symbols[id];
    return symbol.fixed_address || space_.map.is_chr(symbol.section);
  }

  // Before its carry is added, an indexed address lies a page too low.
  bool is_near_io(SymbolId object) const {
    const uint32_t first = (space_.address_of(object) - kPageSize) % kAddressCount;
    const uint32_t last = first + space_.size_of(object) - 1;
    return space_.map.touches_io(first, last) ||
           (last >= kAddressCount && space_.map.touches_io(0, last - kAddressCount));
  }

  bool indexing_touches_io(const Decoded& code) const {
    const uint16_t base = code.operand, page = in_page_of(base, 0);
    const uint16_t next_page = page + kPageSize;
    if (!space_.map.touches_io(page, page + kPageSize - 1) &&
        !space_.map.touches_io(next_page, next_page + kPageSize - 1))
      return false;
    const SymbolId object = code.inst->operand.symbol;
    const cpu::Kind kind = code.opcode.kind;
    for (unsigned index = 0; index < kPageSize; ++index) {
      const uint16_t address = base + index, early = in_page_of(base, address);
      const auto offset = static_cast<uint16_t>(object ? address - space_.address_of(object) : 0);
      if (object && offset >= space_.size_of(object)) continue;
      if ((kind != cpu::Kind::read || early != address) && space_.is_io(early)) return true;
      if (kind == cpu::Kind::modify && space_.is_io(address)) return true;
    }
    return false;
  }

  const Reach& reach_;
  const AddressSpace& space_;
  IdVector<SymbolId, bool> near_io_ = IdVector<SymbolId, bool>(reach_.program.symbols.size());
  bool exposed_near_io_ = false;
};

}  // namespace

void check_bus(const Reach& reach, const AddressSpace& space, const Encoding& encoding) {
  if (space.map.touches_io(kPageSize, 2 * kPageSize - 1))
    refuse("a device lies in the stack's page");
  const BusRule rule(reach, space);
  for (const Decoded& code : encoding.instructions) {
    if (rule.touches_io(code))
      refuse("the '{}' at ${:04X} can make a dummy access to a device",
             cpu::name_of(code.opcode.op), code.address);
  }
}

}  // namespace xcc::verifier
