// Runs three self-checking programs by others, which docs/internals/testing.md names.
#include <gtest/gtest.h>

#include <cstdlib>

#include "semantics/support/files.h"
#include "sim/machine/machine.h"

namespace xcc::sim {
namespace {

class CpuPrograms : public testing::Test {
 protected:
  void SetUp() override {
    folder_ = std::getenv("XCC_CPU_PROGRAMS");
    if (folder_ == nullptr)
      GTEST_SKIP() << "set XCC_CPU_PROGRAMS to the folder with the CPU test programs";
  }

  void load(const std::string& name) {
    const std::string bytes = read_file(folder_ + ("/" + name));
    ASSERT_EQ(bytes.size(), machine.memory.size());
    machine.memory.assign(bytes.begin(), bytes.end());
    machine.cpu = {.registers = {.s = 0xFD, .i = true}, .pc = 0x0400};
  }

  // A program that fails spins where it is.
  void run_to(uint16_t goal, auto listener) {
    RamBus bus(machine, listener);
    cpu::Processor processor(machine.cpu, bus);
    while (machine.cpu.pc != goal && machine.cycles < 100'000'000) processor.step();
    EXPECT_EQ(machine.cpu.pc, goal);
  }

  static void ignore(Access /*access*/) {}

  Machine machine;

 private:
  const char* folder_ = nullptr;
};

TEST_F(CpuPrograms, Functional) {
  load("6502_functional_test.bin");
  run_to(0x3469, ignore);
  EXPECT_EQ(machine.cycles, 96'241'364);
}

TEST_F(CpuPrograms, Decimal) {
  load("6502_decimal_test.bin");
  run_to(0x044B, ignore);
  EXPECT_EQ(machine.memory[0x0B], 0);
  EXPECT_EQ(machine.cycles, 53'953'825);
}

TEST_F(CpuPrograms, Interrupts) {
  constexpr uint16_t kLinesPort = 0xBFFC;
  load("6502_interrupt_test.bin");
  machine.memory[kLinesPort] = 0;
  bool nmi_line = false;
  run_to(0x06E8, [&](Access access) {
    if (!access.is_write || access.address != kLinesPort) return;
    machine.irq_line = (access.value & 1) != 0;
    const bool was_high = std::exchange(nmi_line, (access.value & 2) != 0);
    machine.nmi_waiting |= nmi_line && !was_high;
  });
  EXPECT_EQ(machine.cycles, 2'761);
}

}  // namespace
}  // namespace xcc::sim
