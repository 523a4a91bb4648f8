// Puts the few global pointers that the program goes through most in page zero.
//
//     lda cursor : sta temp : lda cursor+1 : sta temp+1 : sta (temp),y     =>     sta (cursor),y
//
// Sound because an object may lie anywhere. Selection then uses such a pointer where it lies. Runs
// before forward-loads, which would keep a copy of it from block to block, and again once structs
// have been split.
#include <algorithm>

#include "compiler/analysis/frequency.h"
#include "compiler/passes/editing/reshaping.h"
#include "compiler/passes/objects/passes.h"

namespace xcc {

using namespace ir;

// Page zero is small, and what must lie there cannot give way.
static constexpr ptrdiff_t kMostPointers = 4;

// The global from which an access has just loaded its pointer, if any.
static SymbolId holder_of(const Function& fn, const Inst& access) {
  if (!is_access(access.op) || access.is_volatile) return {};
  ValueId pointer = access.pointer();
  while (fn[pointer].op == Op::ptr_add) pointer = fn[pointer].operands[0];
  const Inst& load = fn[pointer];
  if (load.op != Op::load || load.is_volatile || fn[load.pointer()].op != Op::address) return {};
  return fn[load.pointer()].symbol;
}

witness::Reshaping zero_page_pointers(const Module& module, const Options& options) {
  const auto is_wanted = [&](SymbolId id) {
    return id && module.symbols[id].kind == Symbol::Kind::global && module.symbols[id].size == 2 &&
           !module.symbols[id].is_constant && may_reshape(module, options, id);
  };
  std::map<SymbolId, double> uses;
  IdVector<SymbolId, CallCounts> calls;
  for (const auto& [symbol, fn] : module.functions) {
    if (std::ranges::none_of(fn.values,
                             [&](const Inst& inst) { return is_wanted(holder_of(fn, inst)); }))
      continue;
    if (calls.empty()) calls = count_calls(module);
    const Cfg cfg(fn);
    const Frequencies frequencies(fn, cfg, Loops(fn, cfg));
    for (const BlockId block : cfg.order()) {
      const double runs = options.is_for_size() ? 1 : calls[symbol].runs * frequencies.of(block);
      for (const ValueId id : fn[block].insts) {
        if (const SymbolId holder = holder_of(fn, fn[id]); is_wanted(holder)) uses[holder] += runs;
      }
    }
  }
  witness::ZeroPaging step;
  for (const auto& [global, count] : uses) step.globals.push_back(global);
  std::ranges::stable_sort(step.globals, std::greater{}, [&](SymbolId id) { return uses[id]; });
  const ptrdiff_t taken = std::ranges::count_if(module.symbols, &Symbol::in_zero_page);
  step.globals.resize(std::clamp<ptrdiff_t>(kMostPointers - taken, 0, std::ssize(step.globals)));
  if (step.globals.empty()) return {};
  return {std::move(step)};
}

}  // namespace xcc
