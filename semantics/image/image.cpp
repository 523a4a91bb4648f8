#include "semantics/image/image.h"

namespace xcc {

namespace {

constexpr uint16_t kXexMagic = 0xFFFF;
constexpr uint16_t kRunAddress = 0x02E0;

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

}  // namespace xcc
