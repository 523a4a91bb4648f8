// The map: how full each region is, and what lies where.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "compiler/link/errors.h"
#include "compiler/link/output/writers.h"

namespace xcc {
namespace {

using Json = nlohmann::ordered_json;

bool is_chr(const Image& image, const Placement& placement) {
  return image.format == Format::nes && placement.section == kChrSection;
}

const char* kind_of(const Placement& placement) {
  return placement.kind == Symbol::Kind::function ? "function"
         : placement.kind == Symbol::Kind::local  ? "local"
                                                  : "global";
}

// The compiler's own locals differ only in their numbers.
std::string name_of(const Placement& placement) {
  return placement.kind == Symbol::Kind::local ? placement.name
                                               : linker::source_name(placement.name);
}

std::string source_of(const Image& image, const Placement& placement) {
  const auto [file, line] = placement.line;
  return line != 0 && file < image.files.size() ? fmt::format("{}:{}", image.files[file], line)
                                                : "";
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

std::string row_of(const Image& image, const Placement& placement) {
  std::string row = fmt::format("${:04X}    {:5}  {:8}  {}", placement.address, placement.size,
                                kind_of(placement), name_of(placement));
  std::string notes = source_of(image, placement);
  const auto note = [&](const std::string& text) { notes += (notes.empty() ? "" : ", ") + text; };
  if (placement.is_cached) note("cached");
  if (placement.is_fixed) note("fixed");
  if (!placement.section.empty()) note("section " + placement.section);
  return notes.empty() ? row + "\n" : fmt::format("{:50}  {}\n", row, notes);
}

}  // namespace

std::string write_text_map(const Image& image, const std::vector<std::string>& recursive) {
  std::string text = "Region        Kind  Range         Size   Used   Free  Cached\n";
  for (const auto& [region, kind, used, cached] : region_uses(image)) {
    text +=
        fmt::format("{:12}  {:4}  ${:04X}-${:04X}  {:5}  {:5}  {:5}   {:5}\n", region.name, kind,
                    region.first, region.last, region.size(), used, region.size() - used, cached);
  }
  text += "\nAddress   Size  Kind      Name\n";
  for (const Placement& placement : image.placements) text += row_of(image, placement);
  text += "\n";
  for (const auto& [address, bytes] : image.segments)
    text += fmt::format("Loaded: ${:04X}-${:04X}, {} bytes\n", address, address + bytes.size() - 1,
                        bytes.size());
  text += fmt::format("Start: ${:04X}\n", image.start);
  text += fmt::format("Used only to cache constants: {} bytes\n", cached_bytes(image));
  text += image.stack_bytes ? fmt::format("Hardware stack: at most {} bytes\n", *image.stack_bytes)
                            : "Hardware stack: depends on the depth of recursion\n";
  for (const std::string& name : recursive) text += fmt::format("Recursive: {}\n", name);
  return text;
}

std::string write_json_map(const Image& image, const std::vector<std::string>& recursive) {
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
    objects.push_back({{"name", name_of(placement)},
                       {"address", placement.address},
                       {"size", placement.size},
                       {"cached", placement.is_cached},
                       {"kind", kind_of(placement)},
                       {"symbol", placement.name},
                       {"fixed", placement.is_fixed},
                       {"section", placement.section},
                       {"source", source_of(image, placement)}});
  }
  const Json map{{"version", 1},
                 {"regions", regions},
                 {"objects", objects},
                 {"cached_const_bytes", cached_bytes(image)},
                 {"stack_bytes", image.stack_bytes ? Json(*image.stack_bytes) : Json()},
                 {"recursive", recursive}};
  return map.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace xcc
