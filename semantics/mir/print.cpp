#include <fmt/core.h>

#include "semantics/ir/declarations.h"
#include "semantics/mir/syntax.h"
#include "semantics/mir/text.h"

namespace xcc::mir {
namespace {

using ir::join;
using ir::show_symbol;

std::string show_label(LabelId label) { return fmt::format("L{}", label.index); }

std::string show_register(Register reg) {
  return std::string(kRegisterNames[static_cast<size_t>(reg)]);
}

std::string show_operand(const SymbolTable& symbols, const Operand& operand) {
  const std::string part = operand.part == Operand::Part::whole ? ""
                           : operand.part == Operand::Part::low ? "<"
                                                                : ">";
  if (operand.symbol) return part + show_symbol(symbols, operand.symbol, operand.offset);
  if (!operand.label) {
    return part + (operand.offset < 10 ? std::to_string(operand.offset)
                                       : fmt::format("${:02X}", operand.offset));
  }
  return part + show_label(operand.label) +
         (operand.offset != 0 ? fmt::format("{:+}", operand.offset) : "");
}

// A run of bytes is written as its first byte and its length.
std::string show_locations(const SymbolTable& symbols, const std::vector<Location>& locations) {
  std::vector<std::string> parts;
  for (size_t i = 0; i < locations.size();) {
    const Location& first = locations[i++];
    int32_t length = 1;
    while (first.symbol && i < locations.size() && locations[i].symbol == first.symbol &&
           locations[i].offset == first.offset + length) {
      ++i;
      ++length;
    }
    parts.push_back(first.symbol ? show_symbol(symbols, first.symbol, first.offset)
                                 : show_register(first.reg));
    if (length > 1) parts.back() += fmt::format(":{}", length);
  }
  return join(parts, std::identity{});
}

std::string show_bare(const SymbolTable& symbols, const Inst& inst) {
  switch (inst.kind) {
    case Inst::Kind::label:
      return show_label(inst.operand.label) + ":";
    case Inst::Kind::inline_asm:
      return fmt::format("  inline_asm {}", inst.operand.offset);
    case Inst::Kind::jump_table:
      return fmt::format("  jump_table {}", inst.operand.offset);
    case Inst::Kind::instruction:
      break;
  }
  return "  " + show_instruction(inst.op, inst.mode, show_operand(symbols, inst.operand));
}

// A frequency is written only where it changes.
std::string show_code(const SymbolTable& symbols, const std::vector<Inst>& code) {
  std::string text;
  uint32_t frequency = 1;
  for (const Inst& inst : code) {
    std::vector<std::string> notes;
    if (inst.is_volatile) notes.emplace_back("volatile");
    if (inst.object) notes.push_back("into " + show_symbol(symbols, inst.object));
    if (inst.frequency != frequency) notes.push_back(fmt::format("frequency {}", inst.frequency));
    frequency = inst.frequency;
    text += show_bare(symbols, inst);
    if (!notes.empty()) text += " [" + join(notes, std::identity{}) + "]";
    text += ir::show_line(inst.line) + "\n";
  }
  return text;
}

}  // namespace

std::string print(const Program& program, const Function& fn) {
  const SymbolTable& symbols = program.symbols;
  const auto& [inputs, outputs, preserved] = fn.contract;
  const auto show_name = [&](SymbolId id) { return show_symbol(symbols, id); };
  std::string text =
      fmt::format("func {}({})", show_name(fn.symbol), show_locations(symbols, inputs));
  if (!outputs.empty()) text += " -> " + show_locations(symbols, outputs);
  if (!preserved.empty()) text += " preserves(" + join(preserved, show_register) + ")";
  if (!fn.locals.empty()) text += " locals(" + join(fn.locals, show_name) + ")";
  const auto show_stacked = [&](const Stacked& item) {
    return fmt::format("{} at {}", show_name(item.symbol), item.offset);
  };
  if (!fn.stacked.empty()) text += " stacked(" + join(fn.stacked, show_stacked) + ")";
  if (fn.stack_floor != 0) text += fmt::format(" floor {}", fn.stack_floor);
  if (fn.is_recursive) text += " recursive";
  if (fn.is_runtime) text += " runtime";
  if (fn.is_library) text += " library";
  if (fn.kind != ir::Function::Kind::ordinary)
    text += fmt::format(" {}", ir::kFunctionKindNames[static_cast<size_t>(fn.kind)]);
  if (fn.label_count != 0) text += fmt::format(" labels {}", fn.label_count);
  text += " {\n";
  for (const auto& table : fn.jump_tables) text += "  table(" + join(table, show_label) + ")\n";
  return text + show_code(symbols, fn.code) + "}\n";
}

std::string print(const Program& program) {
  std::string text = fmt::format("mir {}\n", kTextVersion);
  text += ir::show_declarations(program.symbols, program.files, program.entry);
  for (const AsmBlock& block : program.asm_blocks) {
    text += fmt::format("\nassembly labels {} {{\n{}}}\n", block.label_count,
                        show_code(program.symbols, block.code));
  }
  for (const auto& [id, fn] : program.functions) text += "\n" + print(program, fn);
  return text;
}

}  // namespace xcc::mir
