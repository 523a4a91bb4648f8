#include "sim/machine/atari.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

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

// A loop of JMPs, and handlers that print a letter. A JMP takes 3 cycles and the entry 7.
Outcome run_interrupted(const Settings& settings, const Bytes& first = {0xEA}) {
  const Bytes rti{0x40};
  return run_atari({{{0x2000, first + at(0x4C, 0x2000 + first.size())},
                     {0x3000, poke(kOutputPort, 'i') + rti},
                     {0x3100, poke(kOutputPort, 'n') + rti},
                     {cpu::kNmiVector, {0x00, 0x31, 0, 0, 0x00, 0x30}}},
                    0x2000},
                   settings);
}

TEST(Stimuli, InterruptsComeWhenTheyAreDue) {
  EXPECT_EQ(
      run_interrupted({.max_cycles = 1050, .irq = {.period = 200}, .nmi = {.at = 500}}).output,
      "iiniii");
  // The JMP of cycles 102 to 104 looks at the line after cycle 103. The handler's LDA ends at 113.
  EXPECT_EQ(run_interrupted({.max_cycles = 114, .irq = {.at = 103}}).output, "i");
  EXPECT_EQ(run_interrupted({.max_cycles = 114, .irq = {.at = 104}}).output, "");
  EXPECT_EQ(run_atari({{{0x2000, at(0x4C, 0x2000)}}, 0x2000}, {.nmi = {.at = 9}}).reason,
            "NMI at $2000, with no handler");
}

TEST(Stimuli, AMaskedIrqWaitsAndIsTakenOnce) {
  const Bytes sei{0x78}, delay{0xA2, 100, 0xCA, 0xD0, 0xFD}, cli{0x58};
  const Settings settings{.max_cycles = 700, .irq = {.at = 20, .period = 400}};
  EXPECT_EQ(run_interrupted(settings, sei + delay + poke(kOutputPort, '-') + cli).output, "-i");
}

TEST(Stimuli, RandomInterruptsFollowTheirSeedAndTheirMean) {
  const auto letters = [](uint64_t seed) {
    const Schedule schedule{.mean_gap = 1000, .seed = seed};
    return run_interrupted({.max_cycles = 1'000'000, .irq = schedule, .nmi = schedule}).output;
  };
  EXPECT_EQ(letters(1), letters(1));
  EXPECT_NE(letters(1), letters(2));
  EXPECT_NEAR(std::ranges::count(letters(3), 'n'), 1000, 80);
}

TEST(Stimuli, APortGivesItsValuesInTurn) {
  const auto read = [](const std::string& port) {
    const Bytes echo = at(0xAD, 0xD000) + at(0x8D, kOutputPort);
    const Bytes code = echo + poke(0xD000, 'x') + echo + echo + echo + rts();
    return run_atari({{{0x2000, code}}, 0x2000}, {.ports = {parse_port(port)}}).output;
  };
  EXPECT_EQ(read("$D000=65,0x42,$43"), "ABCC");
  EXPECT_EQ(read("53248=65,66,67,..."), "ABCA");
  for (const char* wrong : {"", "1", "1=", "1=256", "65536=1", "1=2,,3", "1=...", "1=-1"})
    EXPECT_THROW(parse_port(wrong), UsageError) << wrong;
}

TEST(Stimuli, AWriteToRomIsIgnoredOrStopsTheRun) {
  const Bytes code =
      poke(kOutputPort, '!') + at(0xEE, 0xD000) + at(0xAD, 0xD000) + at(0x8D, kExitPort);
  Image board{{{0xD000, code}}, 0xD000, Format::binary};
  board.segments[0].bytes.resize(0x3000, 0xFF);
  EXPECT_EQ(run_program(board).status, 0xA9);
  const Outcome stopped = run_program(board, {.stops_at_rom_write = true});
  EXPECT_EQ(stopped.output, "!");
  EXPECT_EQ(stopped.reason, "write of $AA to ROM at $D000, by the instruction at $D005");
}

// The bus vectors check the processor step by step, and this carries their result to the sprint.
TEST(Sprint, EveryOpcodeEndsAsItsStepDoes) {
  std::mt19937 random(6502);
  const Bytes no_marks(0x10000);
  Machine stepped;
  std::ranges::generate(stepped.memory, std::ref(random));
  Machine sprinted = stepped;
  for (unsigned round = 0; round < 256 * 200; ++round) {
    const cpu::Opcode opcode = cpu::opcodes()[round % 256];
    if (needs_a_step(opcode)) continue;
    auto& r = stepped.cpu.registers;
    for (uint8_t* byte : {&r.a, &r.x, &r.y, &r.s}) *byte = random();
    r.set_status(random());
    const uint16_t pc = stepped.cpu.pc = random();
    sprinted.cpu = stepped.cpu;
    stepped.memory[pc] = sprinted.memory[pc] = round % 256;
    RamBus bus(stepped, [](Access /*access*/) {});
    cpu::Processor(stepped.cpu, bus).step();
    sprint(sprinted, {no_marks, sprinted.cycles + 1, {}, round / 256 % 2 == 0});
    ASSERT_EQ(trace_line(sprinted), trace_line(stepped)) << "opcode " << round % 256;
    ASSERT_TRUE(sprinted.memory == stepped.memory) << "opcode " << round % 256;
  }
}

// Dummy reads use up values, and RTI, PLP and CLI let in an IRQ that has waited.
TEST(Sprint, PortsAndWaitingInterruptsAreAsInSteps) {
  const Bytes sei{0x78}, cli{0x58}, php{0x08}, plp{0x28}, rti{0x40}, zero_x{0xA2, 0};
  const Bytes echo = at(0xAD, 0xD000) + at(0x8D, kOutputPort);
  const Bytes loop = zero_x + php + sei + echo + at(0xFE, 0xD000) + at(0x9D, 0xD000) + echo + plp +
                     sei + echo + echo + echo + cli + at(0x4C, 0x2000);
  const Image image{
      {{0x2000, loop}, {0x3000, poke(kOutputPort, '!') + rti}, {cpu::kIrqVector, {0x00, 0x30}}},
      0x2000};
  for (uint64_t period = 15; period < 200; ++period) {
    const Settings settings{.max_cycles = 2000,
                            .irq = {.period = period},
                            .ports = {parse_port("$D000=65,66,67,68,69,...")}};
    Observer every_step;
    const Outcome stepped = Atari(image, settings).run(every_step);
    const Outcome sprinted = run_atari(image, settings);
    ASSERT_EQ(sprinted.output, stepped.output) << period;
    ASSERT_EQ(sprinted.reason, stepped.reason) << period;
  }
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
  EXPECT_EQ(trace_line(machine), "2000  bne $1FFE    a=01 x=00 y=00 s=FD -----C 7");
  machine.memory[0x2000] = 0xB1;
  EXPECT_EQ(disassemble(machine, 0x2000), "lda ($FC),y");
}

}  // namespace
}  // namespace xcc::sim
