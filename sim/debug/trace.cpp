#include "sim/debug/trace.h"

#include <fmt/core.h>

namespace xcc::sim {

std::string disassemble(const Machine& machine, uint16_t address) {
  // By mode. The arguments are the operand as a byte, as a word, and as a branch's target.
  static constexpr auto kOperands = std::to_array<std::string_view>(
      {"", " #${0:02X}", " ${0:02X}", " ${0:02X},x", " ${0:02X},y", " ${1:04X}", " ${1:04X},x",
       " ${1:04X},y", " (${1:04X})", " (${0:02X},x)", " (${0:02X}),y", " ${2:04X}"});
  const cpu::Opcode opcode = cpu::opcodes()[machine.memory[address]];
  const uint16_t word = machine.word_at(address + 1);
  const uint8_t byte = cpu::Native::low(word);
  const uint16_t target = address + 2 + cpu::Native::sign_extend(byte);
  return std::string(cpu::name_of(opcode.op)) +
         fmt::format(fmt::runtime(kOperands[static_cast<size_t>(opcode.mode)]), byte, word, target);
}

std::string trace_line(const Machine& machine) {
  const auto& r = machine.cpu.registers;
  const auto flag = [](bool is_set, char name) { return is_set ? name : '-'; };
  return fmt::format("{:04X}  {:<12} a={:02X} x={:02X} y={:02X} s={:02X} {}{}{}{}{}{} {}\n",
                     machine.cpu.pc, disassemble(machine, machine.cpu.pc), r.a, r.x, r.y, r.s,
                     flag(r.n, 'N'), flag(r.v, 'V'), flag(r.d, 'D'), flag(r.i, 'I'), flag(r.z, 'Z'),
                     flag(r.c, 'C'), machine.cycles);
}

Outcome run_traced(const Image& image, const Settings& settings, std::FILE* log) {
  struct Tracer : Observer {
    std::FILE* log;
    void before_instruction(const Machine& machine) const {
      std::fputs(trace_line(machine).c_str(), log);
    }
  } tracer{{}, log};
  return computer_for(image, settings)->run(tracer);
}

}  // namespace xcc::sim
