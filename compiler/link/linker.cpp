#include "compiler/link/linker.h"

#include <algorithm>

#include "compiler/link/errors.h"
#include "compiler/link/layout.h"

namespace xcc {
namespace linker {

static void note_instructions(const Layout& layout, const Code& code, Image& image) {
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

}  // namespace linker

HandlerStacks measure_handlers(const mir::Program& program, const Target& target,
                               const Options& options) {
  return linker::lay_out(program, target, options).stack.by_handlers;
}

std::vector<std::string> find_recursion(const mir::Program& program, const Image& image) {
  std::vector<std::string> names;
  for (const auto& [id, fn] : program.functions) {
    if (fn.is_recursive && image.code_addresses.contains(id))
      names.push_back(linker::source_name(program.symbols[id].name));
  }
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

Image link(const mir::Program& program, const Target& target, const Options& options) {
  Image image = linker::image_of(linker::lay_out(program, target, options), target);
  image.files = program.files;
  return image;
}

}  // namespace xcc
