#include "compiler/link/linker.h"

#include <algorithm>

#include "compiler/link/layout.h"

namespace xcc {
namespace {

using linker::Code;
using linker::Layout;

void note_instructions(const Layout& layout, const Code& code, Image& image) {
  const uint16_t base = layout.addresses.at(code.symbol);
  for (const Code::Line& line : code.lines) {
    if (line.inst.kind == mir::Inst::Kind::label || line.is_byte) continue;
    if (line.inst.is_volatile) image.volatile_instructions.push_back(base + line.offset);
    ++image.instruction_count;
  }
  if (code.symbol == layout.startup) return;
  for (const uint32_t offset : code.inst_offsets)
    image.code_addresses[code.symbol].push_back(base + offset);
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
    std::ranges::copy(layout.bytes_of(id), std::back_inserter(image.segments.back().bytes));
    if (layout.code.contains(id)) note_instructions(layout, layout.code.at(id), image);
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
    case Format::xex:
      return write_xex(image);
    default:
      break;
  }
  throw InternalError("unknown file format");
}

}  // namespace xcc
