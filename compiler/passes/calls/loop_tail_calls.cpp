// Turns a function's call of itself, after which it only returns, into a jump to its start.
//
// Sound because nothing of the first run is needed again: no pointer to its locals gets away. Runs
// after inlining, which turns calls round a cycle into calls of itself.
#include <algorithm>

#include "compiler/passes/calls/passes.h"
#include "semantics/witness/reshaping.h"

namespace xcc {

using namespace ir;

witness::Reshaping loop_tail_calls(const Module& module, const Options& /*options*/) {
  witness::Looping step;
  const auto is_exposed = [&](SymbolId local) { return module.symbols[local].is_exposed; };
  for (const auto& [symbol, fn] : module.functions) {
    if (fn.kind != Function::Kind::ordinary || std::ranges::any_of(fn.locals, is_exposed)) continue;
    for (const BlockId block : fn.blocks.ids()) {
      if (witness::ends_in_own_call(fn, block)) step.blocks[symbol].push_back(block);
    }
  }
  if (step.blocks.empty()) return {};
  return {std::move(step)};
}

}  // namespace xcc
