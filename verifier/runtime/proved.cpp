#include "verifier/runtime/proved.h"

#include <fmt/core.h>
#include <sha2.h>

#include <algorithm>
#include <array>

#include "semantics/ir/handlers.h"
#include "verifier/runtime/mentions.h"

namespace xcc::verifier {
namespace {

struct Proved {
  std::string_view digest, name;
};

constexpr auto kProved = std::to_array<Proved>({
#include "verifier/runtime/proved_routines.inc"
});

std::string role_of(const mir::Program& program, SymbolId id) {
  const Symbol& symbol = program.symbols[id];
  if (symbol.kind == Symbol::Kind::function) {
    const auto body = program.functions.find(id);
    return body != program.functions.end() && body->second.is_runtime ? "routine" : "function";
  }
  std::string role = fmt::format("kind {} size {} defined {} constant {} exposed {}",
                                 static_cast<int>(symbol.kind), symbol.size, symbol.is_defined,
                                 symbol.is_constant, symbol.is_exposed);
  for (const uint8_t byte : symbol.data) role += fmt::format(" {}", byte);
  return symbol.relocations.empty() ? role : role + " relocated";
}

// Every field that has a meaning. The text form will not do, as it leaves out unused operands.
std::string describe(const mir::Program& program, const mir::Function& fn) {
  const auto name = [&](SymbolId id) { return id ? program.symbols[id].name : "-"; };
  const auto number = [](auto enumerator) { return static_cast<int>(enumerator); };
  std::string text = fmt::format("routine {} {} {} {} {}\n", name(fn.symbol), fn.is_recursive,
                                 fn.stack_floor, fn.stacked.size(), fn.jump_tables.size());
  for (const auto& [reg, symbol, offset] : fn.contract.inputs)
    text += fmt::format("input {} {} {}\n", number(reg), name(symbol), offset);
  for (const auto& [reg, symbol, offset] : fn.contract.outputs)
    text += fmt::format("output {} {} {}\n", number(reg), name(symbol), offset);
  for (const mir::Register reg : fn.contract.preserved)
    text += fmt::format("preserves {}\n", number(reg));
  for (const SymbolId local : fn.locals) text += fmt::format("owns {}\n", name(local));
  for (const mir::Inst& inst : fn.code) {
    const auto& [symbol, label, offset, part] = inst.operand;
    text += fmt::format("code {} {} {} {} {} {} {} {} {}\n", number(inst.kind),
                        cpu::name_of(inst.op), number(inst.mode), name(symbol), label.index, offset,
                        number(part), name(inst.object), inst.is_volatile);
  }
  for (const SymbolId id : symbols_mentioned(fn))
    text += fmt::format("symbol {} {}\n", name(id), role_of(program, id));
  return text;
}

// The trap may call the program's hook, once it has emptied the stack.
mir::Function without_hook(const mir::Program& program, mir::Function fn) {
  constexpr size_t kAfterTxs = 2;
  if (program.symbols[fn.symbol].name == ir::kOverflowTrap && fn.code.size() > kAfterTxs &&
      fn.code[kAfterTxs].op == mir::Op::jsr &&
      ir::is_overflow_hook(program, fn.code[kAfterTxs].operand.symbol))
    fn.code.erase(fn.code.begin() + kAfterTxs);
  return fn;
}

}  // namespace

std::string digest_of_routine(const mir::Program& program, const mir::Function& fn) {
  const std::string text = describe(program, fn);
  char digest[SHA256_DIGEST_STRING_LENGTH];
  return SHA256Data(reinterpret_cast<const uint8_t*>(text.data()), text.size(), digest);
}

std::optional<std::string> find_unproved_routine(const mir::Program& program) {
  // A digest knows symbols by their names, so a caller and its callee must mean the same ones.
  std::map<std::string_view, SymbolId> meant;
  const auto is_meant = [&](SymbolId id) {
    return meant.try_emplace(program.symbols[id].name, id).first->second == id;
  };
  for (const auto& [id, fn] : program.functions) {
    if (!fn.is_runtime) continue;
    const std::string& name = program.symbols[id].name;
    const auto* proved = std::ranges::find(kProved, name, &Proved::name);
    if (proved == kProved.end() || !std::ranges::all_of(symbols_mentioned(fn), is_meant) ||
        proved->digest != digest_of_routine(program, without_hook(program, fn)))
      return name;
  }
  return std::nullopt;
}

}  // namespace xcc::verifier
