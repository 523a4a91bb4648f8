#include "semantics/image/formats.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <numeric>

#include "semantics/cpu/domain.h"
#include "semantics/support/error.h"
#include "semantics/support/text.h"

namespace xcc {
namespace {

using cpu::Native;
using Bytes = std::vector<uint8_t>;

constexpr uint32_t kAddressSpace = 0x10000, kPastStack = 0x200;
constexpr std::string_view kNesMagic = "NES\x1A", kPrgMagic = "\x01\x08", kXexMagic = "\xFF\xFF";
constexpr size_t kNesHeaderSize = 16, kPrgBankSize = 0x4000;
constexpr uint8_t kHexData = 0, kHexEnd = 1;

[[noreturn]] void fail(const std::string& place, std::string_view problem) {
  throw InputError(fmt::format("{}: {}", place, problem));
}

Segment segment_of(uint32_t address, std::string_view bytes) {
  return {static_cast<uint16_t>(address), {bytes.begin(), bytes.end()}};
}

uint8_t sum_of(const Bytes& record) { return std::accumulate(record.begin(), record.end(), 0); }

std::string hex_record(uint16_t address, uint8_t type, Bytes record) {
  const auto count = static_cast<uint8_t>(record.size());
  record.insert(record.begin(), {count, Native::high(address), Native::low(address), type});
  record.push_back(-sum_of(record));
  std::string line = ":";
  for (const uint8_t byte : record) line += fmt::format("{:02X}", byte);
  return line + "\n";
}

std::string write_hex(const Image& image) {
  constexpr size_t kBytesPerRecord = 16;
  std::string file;
  for (const auto& [address, bytes] : image.segments) {
    for (size_t done = 0; done < bytes.size(); done += kBytesPerRecord) {
      const size_t end = std::min(done + kBytesPerRecord, bytes.size());
      file += hex_record(address + done, kHexData, {bytes.data() + done, bytes.data() + end});
    }
  }
  return file + hex_record(0, kHexEnd, {});
}

// Its count, address, type, data and checksum.
Bytes read_hex_record(std::string_view line, const std::string& place) {
  constexpr size_t kOverhead = 5;
  if (line[0] != ':' || line.size() % 2 == 0) fail(place, "expected ':' and pairs of hex digits");
  Bytes record;
  for (const char* pair = line.data() + 1; pair != line.data() + line.size(); pair += 2) {
    if (std::from_chars(pair, pair + 2, record.emplace_back(), 16).ptr != pair + 2)
      fail(place, "expected a pair of hex digits");
  }
  if (record.empty() || record.size() != record[0] + kOverhead)
    fail(place, "the record's length is not the one that it gives");
  if (sum_of(record) != 0) fail(place, "the record's checksum is wrong");
  return record;
}

std::vector<Segment> read_hex(std::string_view file, const std::string& name) {
  std::vector<Segment> segments;
  size_t number = 0;
  for (std::string& line : split_lines(file)) {
    line.erase(line.find_last_not_of(" \t") + 1);
    const std::string place = fmt::format("{}:{}", name, ++number);
    if (line.empty()) continue;
    const Bytes record = read_hex_record(line, place);
    if (record[3] == kHexEnd) return segments;
    if (record[3] != kHexData) fail(place, "only data and end records are supported");
    const uint16_t address = Native::join(record[2], record[1]);
    if (address + record[0] > int{kAddressSpace}) fail(place, "the record goes past $FFFF");
    segments.push_back({address, {record.begin() + 4, record.end() - 1}});
  }
  fail(name, "the end record is missing");
}

Image read_nes(std::string_view file, const std::string& name) {
  if (!file.starts_with(kNesMagic) || file.size() < kNesHeaderSize)
    fail(name, "not an iNES file: its header is missing");
  const uint8_t prg_banks = file[4], chr_banks = file[5], wiring = file[6], mapper = file[7];
  if (prg_banks == 0 || prg_banks > 2 || chr_banks > 1 || wiring > 1 || mapper != 0)
    fail(name, "not a plain NROM cartridge");
  const size_t prg_size = prg_banks * kPrgBankSize;
  const size_t size = kNesHeaderSize + prg_size + size_t{chr_banks} * kChrSize;
  if (file.size() != size)
    fail(name, fmt::format("its header asks for {} bytes, but it has {}", size, file.size()));
  file.remove_prefix(kNesHeaderSize);
  return {.segments = {segment_of(kAddressSpace - prg_size, file.substr(0, prg_size))},
          .chr = {file.begin() + prg_size, file.end()},
          .mirrors_vertically = wiring == 1};
}

Image read_prg(std::string_view file, const std::string& name) {
  constexpr size_t kFirstToken = 6;
  constexpr char kSys = '\x9E';
  Image image;
  if (!file.starts_with(kPrgMagic) || file.size() <= kFirstToken || file[kFirstToken] != kSys ||
      std::from_chars(file.data() + kFirstToken + 1, file.data() + file.size(), image.start).ec !=
          std::errc{})
    fail(name, "not a C64 program that starts at $0801 with SYS and an address");
  file.remove_prefix(kPrgMagic.size());
  if (kBasicStart + file.size() > kAddressSpace) fail(name, "it goes past $FFFF");
  image.segments = {segment_of(kBasicStart, file)};
  return image;
}

// The word at an address of a ROM that ends at $FFFF, if the ROM holds it.
std::optional<uint16_t> word_in(std::string_view rom, std::optional<uint16_t> address) {
  if (!address || *address == kAddressSpace - 1 || rom.size() > kAddressSpace - kPastStack ||
      *address < kAddressSpace - rom.size())
    return std::nullopt;
  rom.remove_prefix(*address + rom.size() - kAddressSpace);
  return Native::join(rom[0], rom[1]);
}

bool is_raw_rom(std::string_view file) {
  return word_in(file, word_in(file, kResetVector)).has_value();
}

uint16_t reset_address(const std::vector<Segment>& segments, const std::string& name) {
  std::optional<uint8_t> bytes[2];
  for (const Segment& segment : segments) {
    for (const size_t i : {0, 1}) {
      const size_t offset = kResetVector + i - segment.address;
      if (offset < segment.bytes.size()) bytes[i] = segment.bytes[offset];
    }
  }
  if (!bytes[0] || !bytes[1]) fail(name, "it has no reset vector, at $FFFC");
  return Native::join(*bytes[0], *bytes[1]);
}

Image read_contents(std::string_view file, Format format, const std::string& name) {
  if (format == Format::xex) return {read_xex_segments(file, name)};
  if (format == Format::prg) return read_prg(file, name);
  if (format == Format::nes) return read_nes(file, name);
  if (format == Format::hex) return {read_hex(file, name)};
  if (!is_raw_rom(file)) fail(name, "not a ROM that ends at $FFFF and holds its reset code");
  return {{segment_of(kAddressSpace - file.size(), file)}};
}

}  // namespace

uint16_t first_stored_address(const Image& image) {
  if (image.format == Format::prg) return kBasicStart;
  return std::ranges::find(image.regions, Region::Kind::rom, &Region::kind)->first;
}

std::string file_header(const Image& image) {
  if (image.format != Format::nes) return std::string(image.format == Format::prg ? kPrgMagic : "");
  std::string header(kNesMagic);
  header += static_cast<char>((kAddressSpace - first_stored_address(image)) / kPrgBankSize);
  header += static_cast<char>(image.chr.size() / kChrSize);
  header += static_cast<char>(image.mirrors_vertically);
  header.resize(kNesHeaderSize);
  return header;
}

std::string write_image(const Image& image) {
  if (image.format == Format::xex) return write_xex(image);
  if (image.format == Format::hex) return write_hex(image);
  const uint16_t first = first_stored_address(image);
  std::string run;
  for (const auto& [address, bytes] : image.segments) {
    run.resize(address - first, static_cast<char>(kPadding));
    run.append(bytes.begin(), bytes.end());
  }
  return file_header(image) + run + std::string(image.chr.begin(), image.chr.end());
}

// A raw ROM can start with any bytes, so one that ends as xcc's do is known by that first.
Format format_of(std::string_view file, const std::string& name) {
  if (file.starts_with(kNesMagic)) return Format::nes;
  const std::optional<uint16_t> halt = word_in(file, kRomExitVector);
  if (halt && is_raw_rom(file) && word_in(file, *halt + 1) == halt) return Format::binary;
  if (file.starts_with(kXexMagic)) return Format::xex;
  if (file.starts_with(kPrgMagic)) return Format::prg;
  if (file.starts_with(':')) return Format::hex;
  if (is_raw_rom(file)) return Format::binary;
  fail(name, "not an Atari, C64 or NES program, an Intel HEX file or a ROM that ends at $FFFF");
}

Image read_image(std::string_view file, Format format, const std::string& name) {
  Image image = read_contents(file, format, name);
  image.format = format;
  if (is_rom(format)) image.start = reset_address(image.segments, name);
  return image;
}

}  // namespace xcc
