// Turns a layout into bytes, and into the image that holds them.
#include <fmt/core.h>

#include <algorithm>

#include "compiler/link/layout.h"
#include "semantics/image/formats.h"
#include "semantics/support/error.h"

namespace xcc::linker {
namespace {

std::vector<uint8_t> encode(const Layout& layout, const Code& code) {
  std::vector<uint8_t> bytes;
  for (const Code::Line& line : code.lines) {
    const mir::Inst& inst = line.inst;
    if (inst.kind == mir::Inst::Kind::label) continue;
    uint16_t value = layout.value_of(inst.operand, code);
    if (line.is_byte) {
      bytes.push_back(value);
      continue;
    }
    const auto opcode = cpu::encode(inst.op, inst.mode);
    if (!opcode)
      throw InternalError(fmt::format("'{}' has a '{}' with no encoding",
                                      layout.symbols[code.symbol].name, cpu::name_of(inst.op)));
    if (inst.mode == mir::Mode::relative)
      value -= layout.addresses.at(code.symbol) + line.offset + line.size();
    bytes.push_back(*opcode);
    if (line.size() > 1) bytes.push_back(value & 0xFF);
    if (line.size() > 2) bytes.push_back(value >> 8);
  }
  return bytes;
}

std::vector<uint8_t> encode(const Layout& layout, const Symbol& object) {
  std::vector<uint8_t> bytes = object.data;
  bytes.resize(object.size);
  for (const Relocation& pointer : object.relocations) {
    if (pointer.apply(layout.addresses.at(pointer.target), bytes)) continue;
    throw InputError(fmt::format("'{}' needs an address in page zero, and '{}'{:+} is not one",
                                 object.name, layout.symbols[pointer.target].name, pointer.addend));
  }
  return bytes;
}

void note_instructions(const Layout& layout, const Code& code, Image& image) {
  const uint16_t base = layout.addresses.at(code.symbol);
  for (const Code::Line& line : code.lines) {
    if (line.inst.kind == mir::Inst::Kind::label || line.is_byte) continue;
    const uint16_t address = base + line.offset;
    if (line.inst.is_volatile) image.volatile_instructions.push_back(address);
    image.lines.push_back({address, static_cast<uint16_t>(line.size()), line.inst.line});
    ++image.instruction_count;
  }
  if (code.symbol == layout.startup) return;
  std::vector<uint16_t>& addresses = image.code_addresses[code.symbol];
  if (!layout.moves.contains(code.symbol)) {
    for (const uint32_t offset : code.inst_offsets) addresses.push_back(base + offset);
    return;
  }
  for (const auto& [holder, position] : layout.moves.at(code.symbol))
    addresses.push_back(layout.addresses.at(holder) +
                        layout.code.at(holder).inst_offsets[position]);
}

}  // namespace

uint16_t Layout::value_of(const mir::Operand& operand, const Code& within) const {
  uint16_t value = operand.offset;
  if (operand.symbol) value += addresses.at(operand.symbol);
  if (operand.label) value += addresses.at(within.symbol) + within.label_offsets[operand.label];
  if (operand.part == mir::Operand::Part::whole) return value;
  return operand.part == mir::Operand::Part::low ? value & 0xFF : value >> 8;
}

std::vector<uint8_t> Layout::bytes_of(SymbolId id) const {
  return code.contains(id) ? encode(*this, code.at(id)) : encode(*this, symbols[id]);
}

uint32_t Layout::stored_bytes(Format format) const {
  constexpr uint32_t kSegmentHeader = 4;
  uint32_t bytes = 0, end = 0;
  for (const SymbolId id : loaded) {
    const uint32_t gap = addresses.at(id) - end;
    if (gap != 0 && !is_rom(format)) bytes += format == Format::xex ? kSegmentHeader : gap;
    bytes += size_of(id);
    end = addresses.at(id) + size_of(id);
  }
  return bytes;
}

Image image_of(const Layout& layout, const Target& target) {
  Image image{.start = layout.addresses.at(layout.startup),
              .format = target.format,
              .mirrors_vertically = target.mirrors_vertically,
              .stack_bytes = layout.stack.bytes,
              .regions = target.regions};
  for (const SymbolId id : layout.loaded) {
    const uint16_t address = layout.addresses.at(id);
    const auto& segments = image.segments;
    if (segments.empty() || segments.back().address + segments.back().bytes.size() != address)
      image.segments.push_back({address});
    std::ranges::copy(layout.bytes_of(id), std::back_inserter(image.segments.back().bytes));
    if (layout.code.contains(id)) note_instructions(layout, layout.code.at(id), image);
  }
  if (target.format == Format::nes) image.chr.resize(kChrSize);
  for (const SymbolId id : layout.chr)
    std::ranges::copy(layout.bytes_of(id), image.chr.begin() + layout.addresses.at(id));
  for (const auto& [id, address] : layout.addresses) {
    const Symbol& symbol = layout.symbols[id];
    if (!symbol.is_defined && !symbol.fixed_address && !layout.code.contains(id)) continue;
    image.placements.push_back({id, symbol.name, symbol.kind, address, layout.size_of(id),
                                layout.cached.contains(id), symbol.fixed_address.has_value(),
                                symbol.section, symbol.line});
  }
  std::ranges::stable_sort(image.placements, {}, &Placement::address);
  return image;
}

}  // namespace xcc::linker
