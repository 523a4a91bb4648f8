#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "compiler/link/linker.h"

namespace xcc {

static const char* kind_of(const Placement& placement) {
  return placement.kind == Symbol::Kind::function ? "function"
         : placement.kind == Symbol::Kind::local  ? "local"
                                                  : "global";
}

std::string write_text_map(const Image& image) {
  std::string text = "Address   Size  Kind      Name\n";
  for (const Placement& placement : image.placements)
    text += fmt::format("${:04X}    {:5}  {:8}  {}\n", placement.address, placement.size,
                        kind_of(placement), placement.name);
  text += "\n";
  for (const auto& [address, bytes] : image.segments)
    text += fmt::format("Loaded: ${:04X}-${:04X}, {} bytes\n", address, address + bytes.size() - 1,
                        bytes.size());
  text += fmt::format("Start: ${:04X}\n", image.start);
  return text + (image.stack_bytes
                     ? fmt::format("Hardware stack: at most {} bytes\n", *image.stack_bytes)
                     : "Hardware stack: depends on the depth of recursion\n");
}

std::string write_json_map(const Image& image) {
  using Json = nlohmann::ordered_json;
  Json objects = Json::array();
  for (const Placement& placement : image.placements) {
    objects.push_back({{"name", placement.name},
                       {"address", placement.address},
                       {"size", placement.size},
                       {"cached", false},
                       {"kind", kind_of(placement)}});
  }
  const Json map{{"objects", objects},
                 {"cached_const_bytes", 0},
                 {"stack_bytes", image.stack_bytes ? Json(*image.stack_bytes) : Json()}};
  return map.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace xcc
