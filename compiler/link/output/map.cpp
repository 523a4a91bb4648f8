// The map: how full each region is, and what lies where.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "compiler/link/layout.h"
#include "compiler/link/names.h"
#include "compiler/link/output/writers.h"

namespace xcc {
namespace {

using linker::Layout;
using Json = nlohmann::ordered_json;

bool is_chr(const Image& image, const Placement& placement) {
  return image.format == Format::nes && placement.section == kChrSection;
}

const char* kind_of(const Layout& layout, const Placement& placement) {
  const bool is_code = placement.kind == Symbol::Kind::function ||
                       layout.symbols[placement.symbol].assembled.role == Assembled::Role::code;
  return is_code ? "function" : placement.kind == Symbol::Kind::local ? "local" : "global";
}

struct RegionUse {
  Region region;
  const char* kind = "";
  uint32_t used = 0, cached = 0;
};

// Locals can share bytes, which count once.
RegionUse use_of(const Image& image, const Region& region, bool of_chr) {
  RegionUse use{region, region.kind == Region::Kind::ram ? "ram" : "rom"};
  uint32_t end = 0;
  for (const Placement& placement : image.placements) {
    if (is_chr(image, placement) != of_chr || !region.contains(placement.address)) continue;
    const uint32_t first = std::max<uint32_t>(placement.address, end);
    end = std::max(end, placement.address + placement.size);
    use.used += end - first;
    if (placement.is_cached) use.cached += placement.size;
  }
  return use;
}

std::vector<RegionUse> region_uses(const Image& image) {
  std::vector<RegionUse> uses;
  for (const Region& region : image.regions) {
    if (region.kind != Region::Kind::io) uses.push_back(use_of(image, region, false));
  }
  if (!image.chr.empty())
    uses.push_back(use_of(image, {"chr", Region::Kind::rom, 0, kChrSize - 1}, true));
  return uses;
}

uint32_t cached_bytes(const Image& image) {
  uint32_t bytes = 0;
  for (const Placement& placement : image.placements) bytes += placement.is_cached * placement.size;
  return bytes;
}

std::string row_of(uint32_t address, uint32_t size, std::string_view kind, std::string_view name) {
  return fmt::format("${:04X}    {:5}  {:8}  {}", address, size, kind, name);
}

std::string row_of(const Layout& layout, const std::vector<std::string>& files,
                   const Placement& placement) {
  const std::string row = row_of(placement.address, placement.size, kind_of(layout, placement),
                                 linker::source_name(placement.name));
  std::string notes = linker::show_line(files, placement.line);
  const auto note = [&](const std::string& text) { notes += (notes.empty() ? "" : ", ") + text; };
  if (placement.is_cached) note("cached");
  if (placement.is_fixed) note("fixed");
  if (!placement.section.empty()) note("section " + placement.section);
  return notes.empty() ? row : fmt::format("{:50}  {}", row, notes);
}

// A function's temporaries share one row in page zero, and one outside it.
std::string list_objects(const Layout& layout, const Image& image,
                         const std::vector<std::string>& files) {
  struct Temporaries {
    size_t row = 0;
    uint32_t first = 0, end = 0, count = 0;
  };
  std::map<std::pair<std::string, bool>, Temporaries> groups;
  std::vector<std::string> rows;
  for (const Placement& placement : image.placements) {
    const size_t mark = placement.name.rfind(linker::kTemporaryMark);
    if (placement.kind != Symbol::Kind::local || placement.line.line != 0 ||
        mark == std::string::npos) {
      rows.push_back(row_of(layout, files, placement));
      continue;
    }
    const std::string owner = placement.name.substr(0, mark);
    Temporaries& group = groups[{owner, placement.address <= 0xFF}];
    if (group.count++ == 0) {
      group.row = rows.size();
      group.first = placement.address;
      rows.emplace_back();
    }
    group.end = std::max(group.end, placement.address + placement.size);
    rows[group.row] = row_of(group.first, group.end - group.first, "local",
                             fmt::format("{}: {} temporar{}", linker::source_name(owner),
                                         group.count, group.count == 1 ? "y" : "ies"));
  }
  std::string text = "Address   Size  Kind      Name\n";
  for (const std::string& row : rows) text += row + "\n";
  return text;
}

std::string describe_stack(const Layout& layout) {
  const auto& [bytes, by_handlers, deepest_calls] = layout.stack;
  std::string text = bytes ? fmt::format("Hardware stack: at most {} bytes\nDeepest calls: {}\n",
                                         *bytes, deepest_calls)
                           : "Hardware stack: depends on the depth of recursion\n";
  for (const auto& [handler, share] : by_handlers)
    text += fmt::format("Handler: {} takes {} bytes of the stack\n",
                        linker::source_name(layout.symbols[handler].name), share);
  return text;
}

}  // namespace

std::string write_text_map(const mir::Program& program, const Target& target,
                           const Options& options) {
  const Layout layout = linker::lay_out(program, target, options);
  const Image image = linker::image_of(layout, target);
  std::string text = "Region        Kind  Range         Size   Used   Free  Cached\n";
  for (const auto& [region, kind, used, cached] : region_uses(image)) {
    text +=
        fmt::format("{:12}  {:4}  ${:04X}-${:04X}  {:5}  {:5}  {:5}   {:5}\n", region.name, kind,
                    region.first, region.last, region.size(), used, region.size() - used, cached);
  }
  text += "\n" + list_objects(layout, image, program.files) + "\n";
  for (const auto& [address, bytes] : image.segments)
    text += fmt::format("Loaded: ${:04X}-${:04X}, {} bytes\n", address, address + bytes.size() - 1,
                        bytes.size());
  text += fmt::format("Start: ${:04X}\n", image.start);
  text += fmt::format("Used only to cache constants: {} bytes\n", cached_bytes(image));
  text += describe_stack(layout);
  for (const std::string& name : find_recursion(program, image))
    text += fmt::format("Recursive: {}\n", name);
  return text;
}

std::string write_json_map(const mir::Program& program, const Target& target,
                           const Options& options) {
  const Layout layout = linker::lay_out(program, target, options);
  const Image image = linker::image_of(layout, target);
  Json regions = Json::array(), objects = Json::array();
  for (const auto& [region, kind, used, cached] : region_uses(image)) {
    regions.push_back({{"name", region.name},
                       {"kind", kind},
                       {"address", region.first},
                       {"size", region.size()},
                       {"used", used},
                       {"cached", cached}});
  }
  for (const Placement& placement : image.placements) {
    objects.push_back({{"name", linker::source_name(placement.name)},
                       {"address", placement.address},
                       {"size", placement.size},
                       {"cached", placement.is_cached},
                       {"kind", kind_of(layout, placement)},
                       {"symbol", placement.name},
                       {"fixed", placement.is_fixed},
                       {"section", placement.section},
                       {"source", linker::show_line(program.files, placement.line)}});
  }
  const Json map{{"version", 1},
                 {"regions", regions},
                 {"objects", objects},
                 {"cached_const_bytes", cached_bytes(image)},
                 {"stack_bytes", image.stack_bytes ? Json(*image.stack_bytes) : Json()},
                 {"recursive", find_recursion(program, image)}};
  return map.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace xcc
