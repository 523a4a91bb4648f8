#include "compiler/link/linker.h"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/link/layout.h"

namespace xcc {
namespace {

using linker::Code;
using linker::Layout;
using mir::Mode;

void encode(const Layout& layout, const Code& code, Image& image) {
  const uint16_t base = layout.addresses.at(code.symbol);
  std::vector<uint8_t>& bytes = image.segments.back().bytes;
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
    if (inst.mode == Mode::relative) value -= base + line.offset + line.size();
    bytes.push_back(*opcode);
    if (line.size() > 1) bytes.push_back(value & 0xFF);
    if (line.size() > 2) bytes.push_back(value >> 8);
    if (inst.is_volatile) image.volatile_instructions.push_back(base + line.offset);
    ++image.instruction_count;
  }
  if (code.symbol == layout.startup) return;
  for (const uint32_t offset : code.inst_offsets)
    image.code_addresses[code.symbol].push_back(base + offset);
}

void encode(const Layout& layout, const Symbol& object, Image& image) {
  std::vector<uint8_t> bytes = object.data;
  bytes.resize(object.size);
  for (const auto& [offset, target, addend] : object.relocations) {
    const uint16_t value = layout.addresses.at(target) + addend;
    bytes.at(offset) = value & 0xFF;
    bytes.at(offset + 1) = value >> 8;
  }
  std::ranges::copy(bytes, std::back_inserter(image.segments.back().bytes));
}

}  // namespace

Image link(const mir::Program& program, const Target& target) {
  const Layout layout = linker::lay_out(program, target);
  Image image{.start = layout.addresses.at(layout.startup), .stack_bytes = layout.stack_bytes};
  for (const SymbolId id : layout.loaded) {
    const uint16_t address = layout.addresses.at(id);
    const auto& segments = image.segments;
    if (segments.empty() || segments.back().address + segments.back().bytes.size() != address)
      image.segments.push_back({address});
    if (layout.code.contains(id)) {
      encode(layout, layout.code.at(id), image);
    } else {
      encode(layout, layout.symbols[id], image);
    }
  }
  for (const auto& [id, address] : layout.addresses) {
    const Symbol& symbol = layout.symbols[id];
    if (id != layout.zeroed && (symbol.is_defined || layout.code.contains(id)))
      image.placements.push_back({id, symbol.name, symbol.kind, address, layout.size_of(id)});
  }
  std::ranges::stable_sort(image.placements, {}, &Placement::address);
  return image;
}

std::string write_image(const Image& image, const Target& target) {
  switch (target.format) {
    case Target::Format::xex:
      return write_xex(image);
  }
  throw InternalError("unknown file format");
}

}  // namespace xcc
