#include "compiler/analysis/effects.h"

#include <algorithm>

#include "compiler/analysis/calls.h"
#include "compiler/analysis/operations.h"
#include "semantics/ir/check.h"

namespace xcc {

using namespace ir;

bool Footprint::may_include(const SymbolTable& symbols, SymbolId object) const {
  if (!object) {
    return has_exposed ||
           std::ranges::any_of(objects, [&](SymbolId id) { return symbols[id].is_exposed; });
  }
  return objects.contains(object) || (has_exposed && symbols[object].is_exposed) ||
         (has_globals && symbols[object].kind == Symbol::Kind::global);
}

bool Footprint::include(const Footprint& other) {
  const auto before = std::tuple(objects.size(), has_exposed, has_globals);
  objects.insert(other.objects.begin(), other.objects.end());
  has_exposed |= other.has_exposed;
  has_globals |= other.has_globals;
  return before != std::tuple(objects.size(), has_exposed, has_globals);
}

// Gives the calls and assembly blocks, whose effects are still to be added.
static std::vector<const Inst*> add_accesses(const Module& module, const Function& fn,
                                             Effects& effects) {
  std::vector<const Inst*> calls;
  const Cfg cfg(fn);
  const auto objects = pointer_objects(fn, cfg);
  for (const BlockId block : cfg.order()) {
    for (const ValueId id : fn[block].insts) {
      const Inst& inst = fn[id];
      if (is_opaque(inst.op)) calls.push_back(&inst);
      if (!is_access(inst.op)) continue;
      Footprint& footprint = inst.op == Op::load ? effects.reads : effects.writes;
      const SymbolId object = objects[inst.pointer()];
      if (!object) {
        footprint.has_exposed = true;
      } else if (module.symbols[object].kind != Symbol::Kind::local) {
        footprint.objects.insert(object);
      }
    }
  }
  return calls;
}

ModuleEffects::ModuleEffects(const Module& module, bool is_local) {
  unknown_.reads = unknown_.writes = {.has_exposed = true, .has_globals = true};
  std::vector<std::pair<Effects*, std::vector<const Inst*>>> callers;
  for (const SymbolId symbol : callees_first(module)) {
    if (is_local && module.symbols[symbol].is_external) continue;
    Effects& effects = functions_[symbol];
    callers.emplace_back(&effects, add_accesses(module, module.functions.at(symbol), effects));
  }
  for (bool changed = true; changed;) {
    changed = false;
    for (const auto& [effects, calls] : callers) {
      for (const Inst* call : calls) {
        changed |= effects->reads.include(of(*call).reads);
        changed |= effects->writes.include(of(*call).writes);
      }
    }
  }
}

const Effects& ModuleEffects::of(const Inst& inst) const {
  const auto found = inst.op == Op::call ? functions_.find(inst.symbol) : functions_.end();
  return found == functions_.end() ? unknown_ : found->second;
}

}  // namespace xcc
