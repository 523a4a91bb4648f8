#include "compiler/frontend/interrupts/handlers.h"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/frontend/interrupts/sharing.h"
#include "compiler/frontend/whole_program/callers.h"
#include "compiler/frontend/whole_program/messages.h"
#include "semantics/ir/handlers.h"

namespace xcc {
namespace {

using namespace c;
using namespace ir;
using Kind = Function::Kind;

// A vector in RAM, and the kind of handler that the system expects there.
struct SystemVector {
  Format format;
  uint16_t address;
  Kind kind;
};
constexpr SystemVector kSystemVectors[] = {
    {Format::xex, 0x0200, Kind::interrupt}, {Format::xex, 0x0216, Kind::interrupt},
    {Format::xex, 0x0222, Kind::vbi},       {Format::xex, 0x0224, Kind::vbi},
    {Format::prg, 0x0314, Kind::vbi},       {Format::prg, 0x0318, Kind::interrupt},
    {Format::prg, 0xFFFA, Kind::interrupt}, {Format::prg, 0xFFFE, Kind::interrupt}};

void check_declarations(const Module& program, const VectorNames& vectors, Messages& messages) {
  const IdVector<SymbolId, bool> is_mentioned = mentioned_in(program);
  for (const SymbolId id : program.symbols.ids()) {
    const Symbol& symbol = program.symbols[id];
    const auto body = program.functions.find(id);
    const bool has_vector = symbol.name == vectors.nmi || symbol.name == vectors.irq;
    if (has_vector && symbol.kind == Symbol::Kind::removed) {  // a label of an assembly file
      messages.error(symbol.line,
                     fmt::format("a vector leads to '{}', so it must be a handler in C; "
                                 "that can call the assembly",
                                 symbol.name));
    }
    if (body == program.functions.end()) continue;
    const Function& fn = body->second;
    if (has_vector && symbol.is_external && !is_handler(fn.kind)) {
      messages.error(symbol.line, fmt::format("a vector leads to '{}', so it must be declared with "
                                              "__attribute__((interrupt)) or :irq",
                                              symbol.name));
    }
    if (is_handler(fn.kind) && !has_vector && !is_mentioned[id] && !symbol.fixed_address) {
      messages.warning(Warning::unused_handler, symbol.line,
                       fmt::format("no vector leads to the handler '{}', and nothing takes its "
                                   "address",
                                   symbol.name));
    }
    if (is_overflow_hook(program, id) && (is_mentioned[id] || fn.result != kVoid ||
                                          !fn[kEntry].parameters.empty() || is_handler(fn.kind))) {
      messages.error(symbol.line,
                     fmt::format("the hook must be 'void {}(void)', and only the trap may call it",
                                 symbol.name));
    }
  }
}

// The wrong kind of function would leave the stack out of balance.
void check_installation(const Module& program, Format format, const Function& fn, const Inst& store,
                        Messages& messages) {
  ValueId value = store.operands[0];
  if (fn[value].op == Op::to_int) value = fn[value].operands[0];
  if (fn[value].op != Op::address || !program.functions.contains(fn[value].symbol)) return;
  const Kind kind = program.functions.at(fn[value].symbol).kind;
  for (const SystemVector& vector : kSystemVectors) {
    if (vector.format != format || fn.known(store.pointer()) != vector.address - store.imm ||
        kind == vector.kind || kind == Kind::naked)
      continue;
    messages.error(store.line,
                   fmt::format("the vector at ${:04X} needs '{}' to be declared with {}",
                               vector.address, program.symbols[fn[value].symbol].name,
                               vector.kind == Kind::vbi ? "__attribute__((vbi)) or :vbi"
                                                        : "__attribute__((interrupt)) or :irq"));
  }
}

}  // namespace

void prepare_handlers(Module& program, const MemoryMap& map, const VectorNames& vectors,
                      const FrontendOptions& options) {
  Messages messages(program, options);
  check_declarations(program, vectors, messages);
  Symbols handlers;
  for (const auto& [id, fn] : program.functions) {
    if (is_handler(fn.kind)) handlers.insert(id);
    for (const Inst& inst : fn.values) {
      if (inst.op == Op::store) check_installation(program, map.format, fn, inst, messages);
    }
  }
  messages.flush();
  if (handlers.empty()) return;
  // The Atari's vertical blank and display list interrupts are NMIs.
  Symbols unmaskable = std::move(handlers);
  std::erase_if(unmaskable, [&](SymbolId id) {
    return map.format != Format::xex && program.symbols[id].name != vectors.nmi;
  });
  const std::vector<Thread> threads = separate_threads(program, map);
  for (const Hazard& hazard : protect_shared(program, map, threads, unmaskable))
    messages.warning(hazard.kind, hazard.line, hazard.text);
  messages.flush();
}

}  // namespace xcc
