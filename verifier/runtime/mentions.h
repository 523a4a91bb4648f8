// Shared by the proof of a routine and its digest, which must cover the same symbols.
#pragma once

#include <algorithm>
#include <vector>

#include "semantics/mir/mir.h"

namespace xcc::verifier {

// The symbols in a function's contract, frame and code, each once, in the order of first mention.
inline std::vector<SymbolId> symbols_mentioned(const mir::Function& fn) {
  std::vector<SymbolId> symbols;
  const auto add = [&](SymbolId id) {
    if (id && std::ranges::count(symbols, id) == 0) symbols.push_back(id);
  };
  for (const mir::Location& input : fn.contract.inputs) add(input.symbol);
  for (const mir::Location& output : fn.contract.outputs) add(output.symbol);
  for (const SymbolId local : fn.locals) add(local);
  for (const mir::Inst& inst : fn.code) add(inst.operand.symbol);
  return symbols;
}

}  // namespace xcc::verifier
