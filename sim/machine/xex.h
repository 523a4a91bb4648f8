// Reads the Atari's executable format.
#pragma once

#include <string>
#include <string_view>

#include "semantics/image/image.h"

namespace xcc::sim {

inline bool covers(const Segment& segment, size_t address) {
  return address >= segment.address && address < segment.address + segment.bytes.size();
}

// The segments stay in the file's order, those for the two addresses included. With no run address
// the program starts at its first segment or, if it has an init address, returns to DOS.
// Throws InputError, with `name` and the offset.
Image read_xex(std::string_view file, const std::string& name);

}  // namespace xcc::sim
