#include "sim/machine/xex.h"

#include <fmt/core.h>

#include <optional>

#include "semantics/support/error.h"
#include "sim/machine/atari.h"

namespace xcc::sim {
namespace {

constexpr uint16_t kMagic = 0xFFFF;

struct Reader {
  std::string_view file;
  const std::string& name;
  size_t position = 0;

  [[noreturn]] void fail(std::string_view problem) const {
    throw InputError(fmt::format("{}: at byte {}: {}", name, position, problem));
  }

  std::string_view take(size_t count, std::string_view what) {
    const size_t left = file.size() - position;
    if (count > left)
      fail(fmt::format("{} needs {} bytes, but the file has only {} more", what, count, left));
    position += count;
    return file.substr(position - count, count);
  }

  uint16_t address() {
    const std::string_view bytes = take(2, "a segment's address");
    return cpu::Native::join(bytes[0], bytes[1]);
  }

  Segment segment() {
    uint16_t first = address();
    if (first == kMagic) first = address();
    const uint16_t last = address();
    const std::string range = fmt::format("the segment ${:04X}-${:04X}", first, last);
    if (last < first) fail(range + " ends before it starts");
    const std::string_view bytes = take(last - first + 1, range);
    return {first, {bytes.begin(), bytes.end()}};
  }
};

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
  if (!file.starts_with("\xFF\xFF")) {
    throw InputError(name + ": not an Atari executable: it does not start with $FF $FF");
  }
  Reader reader{file, name};
  Image image;
  while (reader.position < file.size()) image.segments.push_back(reader.segment());
  image.start = start_of(image.segments);
  return image;
}

}  // namespace xcc::sim
