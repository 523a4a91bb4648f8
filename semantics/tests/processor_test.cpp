// The processor, cycle by cycle: against the bus vectors, and under interrupts.
#include "semantics/cpu/processor.h"

#include <algorithm>

#include "semantics/tests/cpu_vectors.h"

namespace xcc::cpu {
namespace {

// Plain RAM that notes every cycle. IRQ is held, and NMI has its edge, from the end of a cycle on.
struct RecordingBus {
  std::map<uint16_t, uint8_t> ram;
  std::vector<vectors::Cycle> cycles;
  size_t irq_from = SIZE_MAX, nmi_from = SIZE_MAX;

  uint8_t read(uint16_t address) {
    cycles.push_back({address, ram[address], false});
    return ram[address];
  }
  void write(uint16_t address, uint8_t value) {
    cycles.push_back({address, value, true});
    ram[address] = value;
  }
  uint8_t read_opcode(uint16_t address) { return read(address); }
  void dummy_read(uint16_t address) { read(address); }
  void dummy_write(uint16_t address, uint8_t value) { write(address, value); }
  static bool decide(bool bit) { return bit; }
  bool wants_interrupt(bool masked) const {
    return cycles.size() >= nmi_from || (!masked && cycles.size() >= irq_from);
  }
  bool take_nmi() {
    if (cycles.size() < nmi_from) return false;
    nmi_from = SIZE_MAX;
    return true;
  }
};

using BusVectors = vectors::Test;

TEST_F(BusVectors, EveryCycleOfEveryOpcodeMatches) {
  for (unsigned opcode = 0; opcode < 256; ++opcode) {
    for (const auto& [name, before, after, cycles] : cases_of(opcode)) {
      State<Native> state{.pc = before.pc};
      Registers<Native>& r = state.registers = {before.a, before.x, before.y, before.s};
      r.set_status(before.p);
      RecordingBus bus{before.ram};
      Processor processor(state, bus);
      do {
        processor.step();
      } while (state.is_jammed && bus.cycles.size() < cycles.size());
      ASSERT_EQ(bus.cycles, cycles) << name;
      ASSERT_EQ((vectors::Snapshot{state.pc, r.s, r.a, r.x, r.y, r.status(true), bus.ram}), after)
          << name;
    }
  }
}

TEST(Opcodes, SizesCyclesAndEncodingsAgreeWithExecution) {
  EXPECT_EQ(std::ranges::count(opcodes(), true, &Opcode::is_documented), 151);
  for (unsigned code = 0; code < 256; ++code) {
    const auto [op, mode, kind, is_documented] = opcodes()[code];
    EXPECT_EQ(op_named(name_of(op)), op);
    if (!is_documented) continue;
    EXPECT_EQ(encode(op, mode), code);
    State<Native> state{.pc = 0x200};
    if (kind == Kind::branch && state.registers.is_taken(op)) state.registers.set_status(0xFF);
    RecordingBus bus{{{0x200, code}}};
    Processor(state, bus).step();
    EXPECT_EQ(bus.cycles.size(), base_cycles(op, mode)) << code;
    if (kind != Kind::control) {
      EXPECT_EQ(state.pc, 0x200 + size_of(mode)) << code;
    }
  }
  EXPECT_EQ(encode(Op::stx, Mode::absolute_y), std::nullopt);
  EXPECT_EQ(op_named("mov"), std::nullopt);
}

class Interrupts : public testing::Test {
 protected:
  static constexpr uint16_t kIrqHandler = 0x4000, kNmiHandler = 0x5000;
  static constexpr uint8_t kNop = 0xEA, kCli = 0x58, kSei = 0x78, kBne = 0xD0, kBrk = 0x00;

  // Runs code from $0200 into a handler, and gives the return address on the stack.
  uint16_t run(std::initializer_list<uint8_t> code) {
    bus.ram = {{kIrqVector + 1, kIrqHandler >> 8}, {kNmiVector + 1, kNmiHandler >> 8}};
    uint16_t address = state.pc = 0x200;
    for (const uint8_t byte : code) bus.ram[address++] = byte;
    state.registers.s = 0xFF;
    while (state.pc < kIrqHandler) Processor(state, bus).step();
    return Native::join(bus.ram[0x1FE], bus.ram[0x1FF]);
  }
  bool pushed_break_flag() { return Native::bit(bus.ram[0x1FD], 4); }

  State<Native> state;
  RecordingBus bus;
};

TEST_F(Interrupts, AnIrqBeforeTheLastCycleFollowsThatInstruction) {
  bus.irq_from = 1;
  EXPECT_EQ(run({kNop, kNop, kNop}), 0x201);
  EXPECT_EQ(bus.cycles.size(), 2 + 7);
  EXPECT_EQ(state.pc, kIrqHandler);
  EXPECT_TRUE(state.registers.i);
  EXPECT_FALSE(pushed_break_flag());
}

TEST_F(Interrupts, AnIrqInTheLastCycleWaitsForTheNextInstruction) {
  bus.irq_from = 2;
  EXPECT_EQ(run({kNop, kNop, kNop}), 0x202);
}

TEST_F(Interrupts, CliActsAnInstructionLate) {
  bus.irq_from = 0;
  state.registers.i = true;
  EXPECT_EQ(run({kNop, kCli, kNop, kNop}), 0x203);
}

TEST_F(Interrupts, SeiLetsOneIrqThrough) {
  bus.irq_from = 0;
  EXPECT_EQ(run({kSei, kNop}), 0x201);
}

TEST_F(Interrupts, ATakenBranchInsideAPageDoesNotPollAgain) {
  bus.irq_from = 2;
  EXPECT_EQ(run({kBne, 0, kNop, kNop}), 0x203);
}

TEST_F(Interrupts, AnNmiIgnoresTheMask) {
  bus.nmi_from = 1;
  state.registers.i = true;
  EXPECT_EQ(run({kNop, kNop}), 0x201);
  EXPECT_EQ(state.pc, kNmiHandler);
}

TEST_F(Interrupts, AnNmiTakesOverABrk) {
  bus.nmi_from = 4;
  EXPECT_EQ(run({kBrk}), 0x202);
  EXPECT_EQ(state.pc, kNmiHandler);
  EXPECT_TRUE(pushed_break_flag());
}

TEST_F(Interrupts, ALateNmiLeavesABrkAlone) {
  bus.nmi_from = 5;
  run({kBrk});
  EXPECT_EQ(state.pc, kIrqHandler);
}

}  // namespace
}  // namespace xcc::cpu
