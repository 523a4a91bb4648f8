#include "compiler/frontend/whole_program/callers.h"

#include "semantics/ir/handlers.h"

namespace xcc::c {

using ir::Op;

IdVector<SymbolId, bool> mentioned_in(const ir::Module& module) {
  IdVector<SymbolId, bool> is_mentioned(module.symbols.size());
  for (const Symbol& symbol : module.symbols) {
    for (const Relocation& pointer : symbol.relocations) is_mentioned[pointer.target] = true;
  }
  for (const auto& entry : module.functions) {
    for (const ir::Inst& inst : entry.second.values) {
      if (inst.symbol) is_mentioned[inst.symbol] = true;
    }
  }
  return is_mentioned;
}

SymbolId callee_of(const ir::Inst& call) { return call.op == Op::call ? call.symbol : SymbolId{}; }

std::vector<SymbolId> callees_of_assembly(const ir::Module& program, const ir::Function& fn,
                                          const ir::Inst& block) {
  std::vector<SymbolId> callees;
  for (const ir::ValueId operand : block.operands) {
    const SymbolId named = fn[operand].symbol;
    if (program.functions.contains(named) && !ir::is_handler(program, named))
      callees.push_back(named);
    if (named && program.symbols[named].assembled) callees.emplace_back();
  }
  return callees;
}

Callers::Callers(const ir::Module& program) : callers_{{SymbolId{}, {}}} {
  for (const auto& [id, fn] : program.functions) {
    std::set<SymbolId>& own = callers_[id];
    if (program.symbols[id].is_exposed && !ir::is_handler(fn.kind)) own.emplace();
    for (const ir::Inst& inst : fn.values) {
      if (ir::is_call(inst.op)) callers_[callee_of(inst)].insert(id);
      if (inst.op != Op::inline_asm) continue;
      for (const SymbolId callee : callees_of_assembly(program, fn, inst))
        callers_[callee].insert(id);
    }
  }
}

std::set<SymbolId> Callers::reaching(SymbolId function) const {
  std::set<SymbolId> found;
  for (std::vector<SymbolId> waiting{function}; !waiting.empty();) {
    const auto entry = callers_.find(waiting.back());
    waiting.pop_back();
    if (entry == callers_.end()) continue;
    for (const SymbolId caller : entry->second) {
      if (found.insert(caller).second) waiting.push_back(caller);
    }
  }
  return found;
}

// They are what is left when those with no caller are taken away, again and again.
std::set<SymbolId> Callers::under_recursion() const {
  std::map<SymbolId, std::vector<SymbolId>> callees;
  std::map<SymbolId, size_t> caller_counts;
  std::set<SymbolId> left;
  std::vector<SymbolId> uncalled;
  for (const auto& [id, callers] : callers_) {
    for (const SymbolId caller : callers) callees[caller].push_back(id);
    caller_counts[id] = callers.size();
    left.insert(id);
    if (callers.empty()) uncalled.push_back(id);
  }
  while (!uncalled.empty()) {
    const SymbolId id = uncalled.back();
    uncalled.pop_back();
    left.erase(id);
    for (const SymbolId callee : callees[id]) {
      if (--caller_counts[callee] == 0) uncalled.push_back(callee);
    }
  }
  return left;
}

}  // namespace xcc::c
