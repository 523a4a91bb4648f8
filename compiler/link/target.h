// A machine's memory layout and file format, read from TOML. docs/targets.md describes the keys.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace xcc {

struct Region {
  enum class Kind : uint8_t { ram, rom, io };
  std::string name;
  Kind kind = Kind::ram;
  uint32_t first = 0, last = 0;  // both belong to it

  uint32_t size() const { return last - first + 1; }
};

enum class Section : uint8_t {
  code,
  constants,
  data,    // globals that start with a value
  zeroed,  // globals that start as zero
  frames,  // locals
  zero_page,
};
inline constexpr unsigned kSectionCount = 6;

struct Target {
  enum class Format : uint8_t { xex };
  std::string name;
  Format format = Format::xex;
  uint16_t exit_vector = 0;     // a program ends by jumping through this, with its status in A
  uint32_t stack_bytes = 0;     // how much of the hardware stack a program may use
  std::vector<Region> regions;  // disjoint, in rising order
  std::array<size_t, kSectionCount> sections{};  // the position of each one's region

  const Region& region_of(Section section) const {
    return regions[sections[static_cast<size_t>(section)]];
  }
  // Whether any address from `first` to `last` belongs to a device.
  bool touches_io(uint32_t first, uint32_t last) const;
};

// Throws UsageError, with the known names, for any other.
Target builtin_target(std::string_view name);

// Both throw InputError, with the line of the mistake.
Target read_target(const std::string& path);
Target parse_target(std::string_view text, const std::string& file);

}  // namespace xcc
