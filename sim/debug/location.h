// Where a breakpoint is, and whether the program has just come to it.
#pragma once

#include "sim/debug/follower.h"

namespace xcc::sim {

// FILE:LINE, LINE in `present_file`, FUNCTION or FILE:FUNCTION. A function gives its first line.
// Throws InputError.
debug::Line find_source(std::string_view text, uint32_t present_file, const SourceMap& map);

class Location {
 public:
  explicit Location(uint16_t address) : address_(address) {}
  // A line with no code stands for the next that has some. Throws InputError if there is none.
  Location(debug::Line source, const SourceMap& map);

  // To be asked once before each instruction that is at one of the addresses, and before every
  // instruction for as long as the program is in an inlined copy of the function.
  bool is_reached(const Follower& follower, const SourceMap& map);
  std::vector<uint16_t> addresses(const SourceMap& map) const;
  bool is_in_copy() const { return is_in_copy_; }

  uint16_t address() const { return address_; }  // the first of them
  std::string describe(const SourceMap& map) const;

 private:
  void find_function(uint32_t function, const SourceMap& map);
  bool enters_function(const Follower& follower, const SourceMap& map);

  enum class Kind : uint8_t { address, line, function } kind_ = Kind::address;
  uint16_t address_ = 0;
  uint32_t function_ = debug::kNone;
  uint32_t last_line_ = 0;  // of the function's inlined code, if it has any
  // Whether the program is in an inlined copy of the function, and where it last was.
  bool is_in_copy_ = false;
  uint32_t latest_line_ = 0;
  uint16_t latest_ = 0;
};

}  // namespace xcc::sim
