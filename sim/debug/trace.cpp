#include "sim/debug/trace.h"

#include <fmt/compile.h>

#include "semantics/support/text.h"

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

std::string flags_of(const Machine& machine) {
  const auto& r = machine.cpu.registers;
  const auto flag = [](bool is_set, char name) { return is_set ? name : '-'; };
  return {flag(r.n, 'N'), flag(r.v, 'V'), flag(r.d, 'D'),
          flag(r.i, 'I'), flag(r.z, 'Z'), flag(r.c, 'C')};
}

std::string trace_line(const Machine& machine) {
  const auto& r = machine.cpu.registers;
  const uint16_t pc = machine.cpu.pc;
  return fmt::format(FMT_COMPILE("{:04X}  {:<12} a={:02X} x={:02X} y={:02X} s={:02X} {} {}"), pc,
                     machine.cpu.interrupt_due ? "interrupt" : disassemble(machine, pc), r.a, r.x,
                     r.y, r.s, flags_of(machine), machine.cycles);
}

static std::string source_note(const SourceMap& map, uint16_t previous, uint16_t pc) {
  if (const debug::Line* line = map.line_at(pc)) {
    if (map.have_same_line(previous, pc)) return "";
    return fmt::format("  ; {}: {}", map.place_of(*line),
                       trimmed(map.text_of(line->file, line->line)));
  }
  const debug::Object* code = map.code_at(pc);
  return code == nullptr || code == map.code_at(previous) ? "" : "  ; " + map.name_of(pc);
}

Outcome run_traced(Computer& computer, const SourceMap& map, std::FILE* log) {
  struct Tracer : Observer {
    const SourceMap& map;
    std::FILE* log;
    uint16_t previous = UINT16_MAX;
    void before_instruction(const Machine& machine) {
      const uint16_t pc = machine.cpu.interrupt_due ? previous : machine.cpu.pc;
      fmt::print(log, "{}{}\n", trace_line(machine), source_note(map, previous, pc));
      previous = pc;
    }
  } tracer{{}, map, log};
  return computer.run(tracer);
}

}  // namespace xcc::sim
