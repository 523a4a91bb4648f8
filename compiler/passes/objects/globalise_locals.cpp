// Turns a small local whose address is passed to a call into a global.
//
// Sound where the function never runs twice at once, since a local may start with any bytes. Runs
// after inlining and before narrow-shared, which can then name the object in the callee.
#include <ranges>
#include <set>

#include "compiler/analysis/calls.h"
#include "compiler/passes/objects/passes.h"
#include "semantics/ir/check.h"
#include "semantics/witness/reshaping.h"

namespace xcc {

using namespace ir;

// Locals share memory and globals do not, so only so many bytes are turned.
static constexpr uint32_t kLargestLocal = 256, kRoom = 512;

// The functions that only chains of plain calls from the entry reach, with no cycle on the way.
static std::vector<SymbolId> plainly_called(const Module& module) {
  const std::vector<SymbolId> order = callees_first(module);
  std::map<SymbolId, unsigned> open_calls;
  for (const auto& [symbol, fn] : module.functions) {
    for (const Inst& inst : fn.values) {
      if (inst.op == Op::call) ++open_calls[inst.symbol];
    }
  }
  std::vector<SymbolId> plain;
  for (const SymbolId symbol : order | std::views::reverse) {
    const Function& fn = module.functions.at(symbol);
    if (open_calls[symbol] != 0 || module.symbols[symbol].is_exposed ||
        module.symbols[symbol].is_placed() || fn.kind != Function::Kind::ordinary)
      continue;
    plain.push_back(symbol);
    for (const Inst& inst : fn.values) {
      if (inst.op == Op::call) --open_calls[inst.symbol];
    }
  }
  return plain;
}

static std::set<SymbolId> passed_objects(const Module& module, const Function& fn) {
  const auto objects = pointer_objects(fn, Cfg(fn));
  std::set<SymbolId> passed;
  for (const Inst& inst : fn.values) {
    if (inst.op != Op::call || !module.functions.contains(inst.symbol) ||
        module.symbols[inst.symbol].is_exposed)
      continue;
    for (const ValueId operand : inst.operands) passed.insert(objects[operand]);
  }
  return passed;
}

witness::Reshaping globalise_locals(const Module& module, const Options& options) {
  if (!module.entry || options.is_local) return {};
  witness::Globalising step;
  uint32_t room = kRoom * options.growth_percent / 100;
  for (const SymbolId symbol : plainly_called(module)) {
    const Function& fn = module.functions.at(symbol);
    if (fn.locals.empty()) continue;
    const std::set<SymbolId> passed = passed_objects(module, fn);
    for (const SymbolId local : fn.locals) {
      const uint32_t size = module.symbols[local].size;
      if (!passed.contains(local) || size > std::min(kLargestLocal, room)) continue;
      room -= size;
      step.locals[symbol].push_back(local);
    }
  }
  if (step.locals.empty()) return {};
  return {std::move(step)};
}

}  // namespace xcc
