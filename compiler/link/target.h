// A machine's memory layout and file format, read from TOML. docs/targets.md describes the keys.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "semantics/image/memory_map.h"

namespace xcc {

enum class Section : uint8_t {
  code,
  constants,
  data,    // globals that start with a value
  zeroed,  // globals that start as zero
  frames,  // locals
  zero_page,
};
inline constexpr unsigned kSectionCount = 6;

struct Target : MemoryMap {
  std::string name;
  std::array<size_t, kSectionCount> sections{};  // the position of each one's region
  std::optional<uint16_t> console_port;          // takes the characters that the program prints
  std::string nmi_handler, irq_handler;          // the functions that a ROM's vectors lead to
  bool mirrors_vertically = false;               // how an NES cartridge wires its name tables

  const Region& region_of(Section section) const {
    return regions[sections[static_cast<size_t>(section)]];
  }
};

// Throws UsageError, with the known names, for any other.
Target builtin_target(std::string_view name);

// Both throw InputError, with the line of the mistake.
Target read_target(const std::string& path);
Target parse_target(std::string_view text, const std::string& file);

}  // namespace xcc
