// The Atari's executable format.
#include "semantics/image/image.h"

#include <fmt/core.h>

#include "semantics/cpu/domain.h"
#include "semantics/support/error.h"

namespace xcc {

namespace {

constexpr uint16_t kXexMagic = 0xFFFF;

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
    if (first == kXexMagic) first = address();
    const uint16_t last = address();
    const std::string range = fmt::format("the segment ${:04X}-${:04X}", first, last);
    if (last < first) fail(range + " ends before it starts");
    const std::string_view bytes = take(last - first + 1, range);
    return {first, {bytes.begin(), bytes.end()}};
  }
};

void append_word(std::string& file, size_t word) {
  file += static_cast<char>(word & 0xFF);
  file += static_cast<char>(word >> 8);
}

void append_segment_header(std::string& file, uint16_t address, size_t size) {
  append_word(file, address);
  append_word(file, address + size - 1);
}

}  // namespace

std::string write_xex(const Image& image) {
  std::string file;
  append_word(file, kXexMagic);
  for (const Segment& segment : image.segments) {
    if (segment.bytes.empty()) continue;
    append_segment_header(file, segment.address, segment.bytes.size());
    file.append(segment.bytes.begin(), segment.bytes.end());
  }
  append_segment_header(file, kRunAddress, 2);
  append_word(file, image.start);
  return file;
}

std::vector<Segment> read_xex_segments(std::string_view file, const std::string& name) {
  if (!file.starts_with("\xFF\xFF")) {
    throw InputError(name + ": not an Atari executable: it does not start with $FF $FF");
  }
  Reader reader{file, name};
  std::vector<Segment> segments;
  while (reader.position < file.size()) segments.push_back(reader.segment());
  return segments;
}

}  // namespace xcc
