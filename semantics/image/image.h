// A linked program: the bytes to load, and what lies where.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "semantics/image/memory_map.h"
#include "semantics/ir/symbol.h"

namespace xcc {

struct Segment {
  uint16_t address = 0;
  std::vector<uint8_t> bytes;
  bool operator==(const Segment&) const = default;
};

struct Placement {
  SymbolId symbol;
  std::string name;
  Symbol::Kind kind = Symbol::Kind::global;
  uint16_t address = 0;
  uint32_t size = 0;
  bool is_cached = false;  // a constant that lies in fast memory only because there was room
  bool is_fixed = false;   // the source gives its address
  std::string section;     // if the source names one
  SourceLine line;
};

// The source of the instruction at `address`. The line is 0 if it has none.
struct LineEntry {
  uint16_t address = 0;
  uint16_t size = 0;
  SourceLine line;
};

struct Image {
  std::vector<Segment> segments;
  uint16_t start = 0;
  Format format = Format::xex;
  std::vector<uint8_t> chr;  // the NES's pattern tables
  bool mirrors_vertically = false;

  // The rest is not in the file.
  std::vector<Placement> placements;
  std::vector<uint16_t> volatile_instructions;  // the address of each, in rising order
  uint32_t instruction_count = 0;
  // The hardware stack's worst case, unless there is recursion.
  std::optional<uint32_t> stack_bytes;
  // The witness of layout and encoding: where each entry of each function's `code` begins.
  std::map<SymbolId, std::vector<uint16_t>> code_addresses;
  std::vector<LineEntry> lines;  // one for each instruction, in rising order
  std::vector<Region> regions;   // the target's
};

// The Atari's executable format.
// DOS starts the program at the address in the first, and calls the address in the second after
// each segment that sets it.
inline constexpr uint16_t kRunAddress = 0x02E0, kInitAddress = 0x02E2;

std::string write_xex(const Image& image);

// In the file's order, with those that set the two addresses. Throws InputError, with `name` and
// the offset.
std::vector<Segment> read_xex_segments(std::string_view file, const std::string& name);

}  // namespace xcc
