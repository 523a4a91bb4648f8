#include "compiler/analysis/calls.h"

#include <algorithm>
#include <ranges>

#include "compiler/analysis/frequency.h"
#include "semantics/ir/handlers.h"

namespace xcc {

using namespace ir;

std::vector<SymbolId> callees_first(const Module& module) {
  std::vector<SymbolId> order;
  IdVector<SymbolId, bool> seen(module.symbols.size());
  std::vector<std::pair<SymbolId, bool>> stack;  // a function, and whether its callees are done
  for (const SymbolId symbol : module.functions | std::views::keys | std::views::reverse)
    stack.emplace_back(symbol, false);
  while (!stack.empty()) {
    const auto [symbol, is_done] = stack.back();
    stack.pop_back();
    if (is_done) order.push_back(symbol);
    if (seen[symbol] || !module.functions.contains(symbol)) continue;
    seen[symbol] = true;
    stack.emplace_back(symbol, true);
    for (const Inst& inst : module.functions.at(symbol).values) {
      if (inst.op == Op::call) stack.emplace_back(inst.symbol, false);
    }
  }
  return order;
}

IdVector<SymbolId, CallCounts> count_calls(const Module& module) {
  IdVector<SymbolId, CallCounts> counts(module.symbols.size());
  const std::vector<SymbolId> order = callees_first(module);
  for (const SymbolId caller : order | std::views::reverse) {
    const Function& fn = module.functions.at(caller);
    double& runs = counts[caller].runs;
    // A function that is called through a pointer, or calls itself, is probably called often.
    const bool repeats = module.symbols[caller].is_exposed || is_handler(fn.kind) ||
                         std::ranges::any_of(fn.values, [&](const Inst& inst) {
                           return inst.op == Op::call && inst.symbol == caller;
                         });
    runs = std::clamp(runs, 1.0, 1e9) * (repeats && caller != module.entry ? kAssumedTrips : 1);
    const Cfg cfg(fn);
    const Frequencies frequencies(fn, cfg, Loops(fn, cfg));
    for (const BlockId block : cfg.order()) {
      for (const ValueId id : fn[block].insts) {
        if (fn[id].op != Op::call) continue;
        ++counts[fn[id].symbol].sites;
        if (fn[id].symbol != caller) counts[fn[id].symbol].runs += runs * frequencies.of(block);
      }
    }
  }
  return counts;
}

bool is_visible_outside(const Module& module, SymbolId symbol) {
  return module.symbols[symbol].is_placed() || is_used_outside(module, symbol);
}

}  // namespace xcc
