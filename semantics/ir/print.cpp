#include <fmt/core.h>

#include <algorithm>

#include "semantics/ir/cfg.h"
#include "semantics/ir/declarations.h"
#include "semantics/ir/text.h"

namespace xcc::ir {
namespace {

struct FunctionPrinter {
  const Module& module;
  const Function& fn;

  // A constant of the type `implied` is a bare number.
  std::string operand(ValueId id, Type implied = kVoid) const {
    if (!fn.values.contains(id)) return "%?";
    const Inst& inst = fn[id];
    if (!is_constant(inst.op)) return fmt::format("%{}", id.index);
    if (inst.op == Op::constant) {
      return (inst.type == implied ? "" : print(inst.type) + " ") + show_number(inst.imm);
    }
    const char* part = inst.op == Op::address ? "" : inst.op == Op::address_low ? "<" : ">";
    return part + show_symbol(module.symbols, inst.symbol, static_cast<int16_t>(inst.imm));
  }

  std::string instruction(ValueId id) const {
    const Inst& inst = fn[id];
    std::string text = inst.type == kVoid ? "" : operand(id) + " = ";
    text += name_of(inst.op);
    if (inst.is_volatile) text += " volatile";
    if (inst.type != kVoid) text += " " + print(inst.type);
    if (inst.symbol && inst.op == Op::call) text += " " + show_symbol(module.symbols, inst.symbol);
    if (inst.op == Op::inline_asm) text += fmt::format(" {}", inst.imm);
    const bool has_brackets = inst.op == Op::call || inst.op == Op::inline_asm;
    const bool is_arithmetic = inst.op <= Op::ashr || inst.op >= Op::adc;
    const Type implied = is_pure(inst.op) && is_arithmetic ? inst.type : kVoid;
    const std::string list = join(inst.operands, [&](ValueId v) { return operand(v, implied); });
    text += has_brackets ? "(" + list + ")" : " " + list;
    if (!has_brackets && inst.symbol) text += " into " + show_symbol(module.symbols, inst.symbol);
    if (!has_brackets && inst.imm != 0)
      text += (inst.op == Op::mul ? " limit " : " offset ") + show_number(inst.imm);
    return "  " + text + show_line(inst.line) + "\n";
  }

  std::string edge(const Edge& edge) const {
    const std::string list = join(edge.arguments, [&](ValueId v) { return operand(v); });
    return fmt::format("b{}", edge.target.index) + (list.empty() ? "" : "(" + list + ")");
  }

  std::string terminator(const Terminator& end) const {
    std::vector<std::string> parts;
    if (end.value) parts.push_back(operand(end.value));
    for (size_t i = 0; i < end.edges.size(); ++i) {
      const std::string label = i < end.cases.size() ? show_number(end.cases[i]) + ": " : "";
      parts.push_back(label + edge(end.edges[i]));
    }
    return fmt::format("  {}{}{}{}\n", kTerminatorNames[static_cast<size_t>(end.kind)],
                       parts.empty() ? "" : " ", join(parts, std::identity{}), show_line(end.line));
  }

  std::string parameters(BlockId block) const {
    return "(" +
           join(fn[block].parameters,
                [&](ValueId v) { return operand(v) + ": " + print(fn[v].type); }) +
           ")";
  }

  std::string label(BlockId id) const {
    const Block& block = fn[id];
    return fmt::format("b{}{}:{}\n", id.index, block.parameters.empty() ? "" : parameters(id),
                       block.must_unroll ? " unroll" + show_line(*block.must_unroll) : "");
  }

  std::string function() const {
    std::string text = "func " + show_symbol(module.symbols, fn.symbol) + parameters(kEntry);
    if (fn.result != kVoid) text += " -> " + print(fn.result);
    if (!fn.locals.empty()) {
      text += " locals(" +
              join(fn.locals, [&](SymbolId s) { return show_symbol(module.symbols, s); }) + ")";
    }
    if (fn.is_library) text += " library";
    if (fn.never_inline) text += " never_inline";
    if (fn.always_inline) text += " always_inline";
    if (fn.kind != Function::Kind::ordinary)
      text += fmt::format(" {}", kFunctionKindNames[static_cast<size_t>(fn.kind)]);
    text += " {\n";
    for (const BlockId id : reverse_postorder(fn)) {
      if (id != kEntry) text += label(id);
      for (const ValueId value : fn[id].insts) text += instruction(value);
      text += terminator(fn[id].terminator);
    }
    return text + "}\n";
  }
};

}  // namespace

std::string print(Type type) { return type.is_pointer ? "ptr" : fmt::format("i{}", type.width); }

std::string print(const Module& module, const Function& fn) {
  return FunctionPrinter{module, fn}.function();
}

std::string print(const Module& module) {
  std::string text = fmt::format("ir {}\n", kTextVersion);
  text += show_declarations(module.symbols, module.files, module.entry);
  for (const AsmBlock& block : module.asm_blocks) {
    text += fmt::format("assembly {}({})\n", quote(block.text), join(block.names, quote));
  }
  for (const auto& [id, fn] : module.functions) text += "\n" + print(module, fn);
  return text;
}

}  // namespace xcc::ir
