#include "sim/machine/xex.h"

#include <optional>

#include "sim/machine/atari.h"

namespace xcc::sim {
namespace {

uint16_t start_of(const std::vector<Segment>& segments) {
  std::optional<uint8_t> low, high;
  bool has_init_address = false;
  for (const Segment& segment : segments) {
    if (covers(segment, kRunAddress)) low = segment.bytes[kRunAddress - segment.address];
    if (covers(segment, kRunAddress + 1)) high = segment.bytes[kRunAddress + 1 - segment.address];
    has_init_address |= covers(segment, kInitAddress + 1);
  }
  if (low && high) return cpu::Native::join(*low, *high);
  return has_init_address ? Atari::kDosEntry : segments.front().address;
}

}  // namespace

Image read_xex(std::string_view file, const std::string& name) {
  Image image{read_xex_segments(file, name)};
  image.start = start_of(image.segments);
  return image;
}

}  // namespace xcc::sim
