// The functions that run without being called: interrupt handlers, and the hook of the trap.
#pragma once

#include "semantics/ir/ir.h"

namespace xcc::ir {

// The stack-overflow trap calls this function, if the program defines it.
inline constexpr std::string_view kOverflowHook = "__stack_overflow";
inline constexpr std::string_view kOverflowTrap = "__xcc_stack_overflow";

constexpr bool is_handler(Function::Kind kind) {
  return kind == Function::Kind::interrupt || kind == Function::Kind::vbi;
}

// Of a module or a machine program. To call a handler is undefined, also through a pointer.
template <class Program>
bool is_handler(const Program& program, SymbolId id) {
  const auto found = program.functions.find(id);
  return found != program.functions.end() && is_handler(found->second.kind);
}

template <class Program>
bool is_overflow_hook(const Program& program, SymbolId id) {
  return program.functions.contains(id) && program.symbols[id].is_external &&
         program.symbols[id].name == kOverflowHook;
}

// Whether code that the module does not hold may name or enter a symbol.
inline bool is_used_outside(const Module& module, SymbolId id) {
  if (is_handler(module, id) || is_overflow_hook(module, id)) return true;
  return module.entry ? id == module.entry : module.symbols[id].is_external;
}

}  // namespace xcc::ir
