// Runs the hardware's bus vectors through the symbolic domain. Registers and memory are variables,
// so the terms pass through the normaliser, and only then get the values of the case.
#include "semantics/tests/cpu_vectors.h"

#include "semantics/cpu/processor.h"
#include "verifier/terms/terms.h"

namespace xcc::verifier {
namespace {

using Symbolic = cpu::Over<Terms>;
using Bit = Symbolic::Bit;
using Byte = Symbolic::Byte;
using Word = Symbolic::Word;

class SymbolicBus {
 public:
  explicit SymbolicBus(const std::map<uint16_t, uint8_t>& ram) {
    for (const auto& [address, value] : ram) memory[address] = variable<8>(value);
  }

  template <unsigned Width>
  cpu::Sized<Terms, Width> variable(uint64_t value) {
    values_.push_back(value);
    return {&terms_, terms_.variable(Width, values_.size() - 1)};
  }
  template <unsigned Width>
  auto value_of(cpu::Sized<Terms, Width> term) {
    return static_cast<std::conditional_t<Width == 16, uint16_t, uint8_t>>(evaluate_(term.value));
  }

  Byte read(Word address) {
    const Byte byte = memory.at(value_of(address));
    cycles.push_back({value_of(address), value_of(byte), false});
    return byte;
  }
  void write(Word address, Byte byte) {
    cycles.push_back({value_of(address), value_of(byte), true});
    memory[value_of(address)] = byte;
  }
  uint8_t read_opcode(Word address) { return value_of(read(address)); }
  void dummy_read(Word address) { read(address); }
  void dummy_write(Word address, Byte byte) { write(address, byte); }
  bool decide(Bit bit) { return value_of(bit) != 0; }
  static bool wants_interrupt(Bit /*masked*/) { return false; }
  static bool take_nmi() { return false; }

  std::map<uint16_t, Byte> memory;
  std::vector<cpu::vectors::Cycle> cycles;

 private:
  Terms terms_;
  std::vector<uint64_t> values_;  // by the variable's name
  Evaluator evaluate_{terms_,
                      [this](Term unknown, uint64_t) { return values_[terms_[unknown].imm]; }};
};

void check(const cpu::vectors::Case& test, bool decimal_flag_is_known) {
  const auto& [name, before, after, cycles] = test;
  SymbolicBus bus(before.ram);
  cpu::State<Symbolic> state{.pc = bus.variable<16>(before.pc)};
  auto& r = state.registers = {bus.variable<8>(before.a), bus.variable<8>(before.x),
                               bus.variable<8>(before.y), bus.variable<8>(before.s)};
  r.set_status(bus.variable<8>(before.p));
  if (decimal_flag_is_known) r.d = r.d.like(bus.value_of(r.d));
  cpu::Processor(state, bus).step();

  cpu::vectors::Snapshot reached{bus.value_of(state.pc), bus.value_of(r.s),
                                 bus.value_of(r.a),      bus.value_of(r.x),
                                 bus.value_of(r.y),      bus.value_of(r.status(true))};
  for (const auto& [address, byte] : bus.memory) reached.ram[address] = bus.value_of(byte);
  ASSERT_EQ(bus.cycles, cycles) << name;
  ASSERT_EQ(reached, after) << name;
}

using SymbolicBusVectors = cpu::vectors::Test;

TEST_F(SymbolicBusVectors, EveryOpcodeThatFinishesMatches) {
  for (unsigned opcode = 0; opcode < 256; ++opcode) {
    if (cpu::opcodes()[opcode].op == cpu::Op::jam) continue;
    for (const cpu::vectors::Case& test : cases_of(opcode)) {
      ASSERT_NO_FATAL_FAILURE(check(test, false));
      ASSERT_NO_FATAL_FAILURE(check(test, true));
    }
  }
}

}  // namespace
}  // namespace xcc::verifier
