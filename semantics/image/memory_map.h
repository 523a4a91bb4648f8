// The machine that a program is linked for, as far as its meaning depends on it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace xcc {

// The runtime's name for the exit vector, which the linker defines.
inline constexpr std::string_view kExitVector = "__xcc_exit_vector";

// A loader leaves at least this many bytes of the hardware stack to the program that it starts.
inline constexpr uint32_t kInheritedStack = 64;

// An assembly file may use this many bytes of the hardware stack in each call of it, the return
// addresses of its own calls included.
inline constexpr uint32_t kAssemblyStack = 32;

// An assembly file names a byte of the shared calling convention by this prefix and its number. In
// the IR that is an undefined global with the suffix, since only selection makes the real one.
inline constexpr std::string_view kArgumentPrefix = "__xcc_argument_", kArgumentSuffix = ".shared";

// The kind of file, which also says how a program is started and where it ends.
enum class Format : uint8_t {
  xex,     // Atari DOS loads it into RAM
  prg,     // the Commodore 64's BASIC loads it in one piece, and gets control back at the end
  nes,     // iNES, for an NROM cartridge
  binary,  // the bytes of a ROM that ends at $FFFF
  hex,     // ROMs as Intel HEX
};

// Whether the file fills only ROM, and the program starts at reset.
constexpr bool is_rom(Format format) { return format >= Format::nes; }

// On the NES, the objects of this section fill the picture processor's ROM.
inline constexpr std::string_view kChrSection = "chr";

struct Region {
  enum class Kind : uint8_t { ram, rom, io };
  std::string name;
  Kind kind = Kind::ram;
  uint32_t first = 0, last = 0;  // both belong to it
  bool is_slow = false;          // it takes longer to read than the other regions

  uint32_t size() const { return last - first + 1; }
  bool contains(uint32_t address) const { return first <= address && address <= last; }
};

struct MemoryMap {
  uint16_t exit_vector = 0;     // a program ends by jumping through this, with its status in A
  uint32_t stack_bytes = 0;     // how much of the hardware stack, from its top, a program may use
  std::vector<Region> regions;  // disjoint, in rising order
  Format format = Format::xex;
  std::map<std::string, size_t> named_sections;  // the position of the region of each `__section`

  // The region that holds an address, if any.
  const Region* region_at(uint32_t address) const {
    const auto found = std::ranges::find_if(
        regions, [&](const Region& region) { return region.contains(address); });
    return found == regions.end() ? nullptr : &*found;
  }

  // Whether an address is RAM or ROM that the program may fill.
  bool is_memory(uint32_t address) const {
    const Region* region = region_at(address);
    return region != nullptr && region->kind != Region::Kind::io;
  }

  bool is_chr(const std::string& section) const {
    return format == Format::nes && section == kChrSection;
  }

  // Whether any address from `first` to `last` belongs to a device.
  bool touches_io(uint32_t first, uint32_t last) const {
    return std::ranges::any_of(regions, [&](const Region& region) {
      return region.kind == Region::Kind::io && region.first <= last && first <= region.last;
    });
  }
};

}  // namespace xcc
