// The formats and machines but the Atari's.
#include "sim/machine/programs.h"

#include <gtest/gtest.h>

#include "semantics/image/formats.h"
#include "semantics/support/error.h"

namespace xcc::sim {
namespace {

using namespace std::string_literals;

// It ends at $C000, starts at $C003, and has `inc $10 / rti` at $D000 for its NMI.
std::string rom_with(Format format, std::vector<uint8_t> code) {
  code.insert(code.begin(), {0x4C, 0x00, 0xC0});
  code.insert(code.end(), {0x6C, 0xF8, 0xFF});
  return write_image({.segments = {{0xC000, code},
                                   {0xD000, {0xE6, 0x10, 0x40}},
                                   {0xFFF8, {0x00, 0xC0, 0x00, 0xD0, 0x03, 0xC0, 0x02, 0xD0}}},
                      .format = format,
                      .regions = {{"rom", Region::Kind::rom, 0xC000, 0xFFFF}}});
}

Outcome run(const std::string& file) { return run_program(read_program(file, "x"), {200'000}); }

TEST(Board, IgnoresWritesToItsRomInEachFormat) {
  for (const Format format : {Format::nes, Format::binary, Format::hex}) {
    const std::string file = rom_with(format, {0xEE, 0x00, 0xD0, 0xAD, 0x00, 0xD0});
    EXPECT_EQ(format_of(file, "x"), format);
    EXPECT_EQ(run(file).status, 0xE6);
  }
}

TEST(Board, OnlyItsOwnLoopIsAnExit) {
  EXPECT_EQ(run(rom_with(Format::binary, {0x4C, 0x03, 0xC0})).end, Outcome::End::cycle_limit);
  EXPECT_EQ(run(rom_with(Format::binary, {0x00})).reason, "BRK at $C003, with no handler");
}

TEST(Nes, RaisesAnNmiInEachFrame) {
  // Turns NMIs on, and waits until the handler has counted from $80 to $83.
  const Outcome outcome = run(rom_with(
      Format::nes, {0xA9, 0x80, 0x85, 0x10, 0x8D, 0x00, 0x20, 0xA5, 0x10, 0xC9, 0x83, 0xD0, 0xFA}));
  EXPECT_EQ(outcome.status, 0x83);
  EXPECT_EQ(outcome.total_cycles / 29781, 3U);
}

TEST(Formats, HexIsIntels) {
  const std::string file =
      write_image({.segments = {{0xFFFC, {0x00, 0x80}}}, .format = Format::hex});
  EXPECT_EQ(file, ":02FFFC00008083\n:00000001FF\n");
  EXPECT_EQ(read_program(":02fffc00008083 \r\n\r\n:00000001FF", "x").start, 0x8000);
}

TEST(Formats, BadFilesAreRefusedWithThePlace) {
  for (const auto& [file, message] : std::vector<std::pair<std::string, std::string>>{
           {"", "x: not an Atari, C64 or NES program"},
           {":02FFFC00008084\n", "x:1: the record's checksum is wrong"},
           {":02FFFC00008083\n:03FFFC00008082\n", "x:2: the record's length"},
           {":02FFFF00008080\n", "x:1: the record goes past $FFFF"},
           {":02FFFC00008083\n", "x: the end record is missing"},
           {":00000001FF\n", "x: it has no reset vector"},
           {"NES\x1A", "x: not an iNES file"},
           {rom_with(Format::nes, {}).substr(0, 99), "x: its header asks for 16400 bytes"},
           {rom_with(Format::nes, {}).replace(6, 1, "\x10"), "x: not a plain NROM"},
           {"\x01\x08\x0B\x08\x0A\x00\x99"s, "x: not a C64 program"},
       }) {
    try {
      read_program(file, "x");
      ADD_FAILURE() << "accepted, instead of: " << message;
    } catch (const InputError& error) {
      EXPECT_TRUE(std::string_view(error.what()).starts_with(message)) << error.what();
    }
  }
}

}  // namespace
}  // namespace xcc::sim
