#include "verifier/module/summaries.h"

#include <algorithm>

#include "semantics/ir/check.h"
#include "semantics/ir/handlers.h"

namespace xcc::verifier {

Summaries::Summaries(const ir::Module& module, std::function<bool(uint16_t)> holds_no_object)
    : holds_no_object_(std::move(holds_no_object)) {
  std::set<SymbolId> changed;
  for (const auto& [symbol, fn] : module.functions) {
    add_body(module, fn);
    changed.insert(symbol);
    if (module.symbols[symbol].is_exposed && !ir::is_handler(fn.kind)) exposed_.insert(symbol);
  }
  while (!changed.empty()) {
    const Summary& callee = summaries_[changed.extract(changed.begin()).value()];
    for (const SymbolId caller : callee.callers) {
      const bool reads_more = summaries_[caller].reads.merge(callee.reads);
      if (summaries_[caller].writes.merge(callee.writes) || reads_more) changed.insert(caller);
    }
  }
}

bool Summaries::misses_objects(const ir::Function& fn, const ir::Inst& access) const {
  const auto number = fn.known(access.pointer());
  if (!number || access.index()) return false;
  for (unsigned byte = 0; byte < fn.access_type(access).bytes(); ++byte) {
    if (!holds_no_object_(*number + access.imm + byte)) return false;
  }
  return true;
}

void Summaries::add_body(const ir::Module& module, const ir::Function& fn) {
  Summary& summary = summaries_[fn.symbol];
  const ir::Cfg cfg(fn);
  const auto objects = ir::pointer_objects(fn, cfg);
  for (const ir::BlockId block : cfg.order()) {
    for (const ir::ValueId id : fn[block].insts) {
      const ir::Inst& inst = fn[id];
      if (ir::is_access(inst.op)) {
        Footprint& footprint = inst.op == ir::Op::load ? summary.reads : summary.writes;
        const SymbolId object = objects[inst.pointer()];
        if (!object) {
          (misses_objects(fn, inst) ? footprint.absolute : footprint.unknown_pointers) = true;
        } else if (module.symbols[object].kind == Symbol::Kind::global) {
          footprint.objects.push_back(object);
          footprint.exposed_object |= module.symbols[object].is_exposed;
        }
      } else if (inst.op == ir::Op::call && module.functions.contains(inst.symbol)) {
        summaries_[inst.symbol].callers.insert(fn.symbol);
      } else if (!ir::is_pure(inst.op)) {
        if (inst.op == ir::Op::call_indirect) calling_pointers_.insert(fn.symbol);
        if (inst.op == ir::Op::inline_asm) add_assembly(module, fn, inst, objects);
        for (Footprint* footprint : {&summary.reads, &summary.writes})
          footprint->unknown_pointers = footprint->all_globals = true;
      }
    }
  }
  for (auto* list : {&summary.reads.objects, &summary.writes.objects}) {
    std::ranges::sort(*list);
    list->erase(std::unique(list->begin(), list->end()), list->end());
  }
}

// It may call what it names. A segment, or an address that is computed, may lead anywhere.
void Summaries::add_assembly(const ir::Module& module, const ir::Function& fn,
                             const ir::Inst& block,
                             const IdVector<ir::ValueId, SymbolId>& objects) {
  for (const ir::ValueId operand : block.operands) {
    const SymbolId named = objects[operand];
    if (module.functions.contains(named) && !ir::is_handler(module, named))
      summaries_[named].callers.insert(fn.symbol);
    if (named ? bool(module.symbols[named].assembled) : !fn.known(operand))
      calling_pointers_.insert(fn.symbol);
  }
}

bool Summaries::can_reenter(SymbolId caller, SymbolId callee) const {
  std::set<SymbolId> above;
  for (std::vector<SymbolId> open{caller}; !open.empty();) {
    const SymbolId next = open.back();
    open.pop_back();
    if (next == callee) return true;
    if (!above.insert(next).second) continue;
    const std::set<SymbolId>& callers = next ? summaries_.at(next).callers : calling_pointers_;
    open.insert(open.end(), callers.begin(), callers.end());
    if (exposed_.contains(next)) open.emplace_back();
  }
  return false;
}

bool Summaries::is_recursive(SymbolId function) const {
  const auto is_below = [&](SymbolId caller) { return can_reenter(caller, function); };
  return std::ranges::any_of(summaries_.at(function).callers, is_below) ||
         (exposed_.contains(function) && can_reenter({}, function));
}

const Footprint& Summaries::reads(SymbolId function) const {
  const auto found = summaries_.find(function);
  return found != summaries_.end() ? found->second.reads : Footprint::everything();
}

const Footprint& Summaries::writes(SymbolId function) const {
  const auto found = summaries_.find(function);
  return found != summaries_.end() ? found->second.writes : Footprint::everything();
}

}  // namespace xcc::verifier
