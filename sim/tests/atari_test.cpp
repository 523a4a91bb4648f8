#include "sim/machine/atari.h"

#include <gtest/gtest.h>

#include "sim/debug/trace.h"
#include "sim/machine/xex.h"

namespace xcc::sim {
namespace {

using End = Outcome::End;
using Bytes = std::vector<uint8_t>;
using namespace std::string_literals;

Bytes operator+(Bytes front, const Bytes& back) {
  for (const uint8_t byte : back) front.push_back(byte);
  return front;
}

Bytes at(uint8_t opcode, uint16_t address) {
  return {opcode, cpu::Native::low(address), cpu::Native::high(address)};
}
Bytes load(uint8_t value) { return {0xA9, value}; }
Bytes poke(uint16_t address, uint8_t value) { return load(value) + at(0x8D, address); }
Bytes call_cio(uint8_t block) { return Bytes{0xA2, block} + at(0x20, 0xE456); }
Bytes rts() { return {0x60}; }

Outcome run(const Bytes& code, std::vector<Segment> others = {}, uint64_t max_cycles = 10'000) {
  others.push_back({0x2000, code});
  return run_atari(read_xex(write_xex({others, 0x2000}), "test.xex"), {max_cycles});
}

TEST(Atari, PortsOutputTimeAndExit) {
  const Bytes nop{0xEA};
  const Outcome outcome =
      run(poke(kOutputPort, 0x9B) + poke(kTimerPort, 1) + nop + poke(kTimerPort, 0) + nop +
          poke(kTimerPort, 1) + poke(kExitPort, 42) + poke(kOutputPort, 'x'));
  EXPECT_EQ(outcome.end, End::exited);
  EXPECT_EQ(outcome.status, 42);
  EXPECT_EQ(outcome.output, "\x9B");
  EXPECT_EQ(outcome.timed_cycles, 2 + 6 + 6);
  EXPECT_EQ(outcome.total_cycles, 5 * 6 + 2 * 2);
}

TEST(Atari, BothWaysBackToDosGiveA) {
  EXPECT_EQ(run(load(3) + at(0x6C, 0x000A)).status, 3);
  EXPECT_EQ(run(at(0xAD, 0x5000) + rts()).status, kUnsetByte);
}

TEST(Atari, CioPrintsText) {
  const auto print = [](uint8_t command, uint8_t length, uint8_t block = 0) {
    const Segment request{0x0342, {command, 0, 0x00, 0x30, 0, 0, length, 0}};
    const Bytes status_to_a{0x98};
    return run(load('A') + call_cio(block) + status_to_a + rts(),
               {request, {0x3000, {'h', 'i', 0x9B, '!'}}});
  };
  EXPECT_EQ(print(0x0B, 4).output, "hi\n!");
  EXPECT_EQ(print(0x0B, 4).status, 1);
  EXPECT_EQ(print(0x0B, 0).output, "A");
  EXPECT_EQ(print(0x09, 4).output, "hi\n");
  EXPECT_EQ(print(0x09, 1).output, "h\n");
  EXPECT_EQ(print(0x07, 1).status, 136);
  EXPECT_EQ(print(0x0B, 4, 0x10).status, 133);
}

TEST(Atari, AnInitRoutineRunsBeforeTheNextSegmentIsLoaded) {
  const Outcome outcome =
      run(poke(kOutputPort, '2') + rts(),
          {{0x2000, poke(kOutputPort, '1') + rts()}, {kInitAddress, {0x00, 0x20}}});
  EXPECT_EQ(outcome.output, "12");
}

TEST(Atari, CrashesAndTheCycleLimitSayWhere) {
  EXPECT_EQ(run({0xEA, 0x02, 0x00}).reason, "JAM at $2001");
  EXPECT_EQ(run({0x00}).reason, "BRK at $2000, with no handler");
  EXPECT_EQ(run(at(0x20, 0xE459)).end, End::crashed);
  const Outcome spin = run(at(0x4C, 0x2000), {}, 300);
  EXPECT_EQ(spin.end, End::cycle_limit);
  EXPECT_EQ(spin.total_cycles, 300);
}

TEST(Atari, ABrkWithAHandlerIsNotStray) {
  const Bytes rti{0x40};
  EXPECT_EQ(
      run(Bytes{0x00, 0x00} + rts(), {{0xFFFE, {0x00, 0x30}}, {0x3000, load(9) + rti}}).status, 9);
}

TEST(Xex, TheMagicMayRepeatAndTheRunAddressMayBeLeftOut) {
  const Image image =
      read_xex("\xFF\xFF\x00\x30\x00\x30\x60\xFF\xFF\x00\x40\x01\x40\x01\x02"s, "x");
  EXPECT_EQ(image.segments, (std::vector<Segment>{{0x3000, {0x60}}, {0x4000, {1, 2}}}));
  EXPECT_EQ(image.start, 0x3000);
}

TEST(Xex, BadFilesAreRefusedWithThePlace) {
  for (const auto& [file, message] : std::vector<std::pair<std::string, std::string>>{
           {"", "x: not an Atari executable"},
           {"\xFF\xFF", "x: at byte 2: a segment's address needs 2 bytes"},
           {"\xFF\xFF\x01\x30\x00\x30"s,
            "x: at byte 6: the segment $3001-$3000 ends before it starts"},
           {"\xFF\xFF\x00\x30\x02\x30\x60"s, "x: at byte 6: the segment $3000-$3002 needs 3 bytes"},
       }) {
    try {
      read_xex(file, "x");
      ADD_FAILURE() << "accepted, instead of: " << message;
    } catch (const InputError& error) {
      EXPECT_TRUE(std::string_view(error.what()).starts_with(message)) << error.what();
    }
  }
}

TEST(Trace, ShowsTheInstructionAndTheRegisters) {
  Machine machine{.cpu = {.registers = {.a = 1, .s = 0xFD, .c = true}, .pc = 0x2000}, .cycles = 7};
  machine.memory[0x2000] = 0xD0;
  machine.memory[0x2001] = 0xFC;
  EXPECT_EQ(trace_line(machine), "2000  bne $1FFE    a=01 x=00 y=00 s=FD -----C 7\n");
  machine.memory[0x2000] = 0xB1;
  EXPECT_EQ(disassemble(machine, 0x2000), "lda ($FC),y");
}

}  // namespace
}  // namespace xcc::sim
