// The passes on the symbol table.
//
// - remove-unreachable deletes the functions and globals that nothing reachable names.
// - make-private marks an object whose pointers never get away, so that it aliases nothing else.
// - make-constant marks a private global that is never written, so that its loads fold.
//
// Sound because they change no code, and the checker works out each reason again. They run after
// inlining, which leaves functions uncalled and keeps pointers from being passed.
#include <algorithm>

#include "compiler/analysis/calls.h"
#include "compiler/passes/objects/passes.h"
#include "semantics/ir/check.h"

namespace xcc {

using namespace ir;
using witness::SymbolChange;

namespace {

using SymbolSet = IdVector<SymbolId, bool>;

template <class Applies>
std::vector<SymbolChange> changes(const Module& module, SymbolChange::Kind kind, Applies applies) {
  std::vector<SymbolChange> found;
  for (const SymbolId id : module.symbols.ids()) {
    const Symbol& symbol = module.symbols[id];
    if (symbol.kind != Symbol::Kind::removed && !is_visible_outside(module, id) &&
        applies(id, symbol))
      found.push_back({kind, id});
  }
  return found;
}

}  // namespace

std::vector<SymbolChange> remove_unreachable(const Module& module) {
  std::vector<SymbolId> work;
  for (const SymbolId id : module.symbols.ids()) {
    if (is_visible_outside(module, id)) work.push_back(id);
  }
  SymbolSet reached(module.symbols.size());
  while (!work.empty()) {
    const SymbolId id = work.back();
    work.pop_back();
    if (!id || reached[id]) continue;
    reached[id] = true;
    for (const Relocation& pointer : module.symbols[id].relocations) work.push_back(pointer.target);
    if (!module.functions.contains(id)) continue;
    const Function& fn = module.functions.at(id);
    work.insert(work.end(), fn.locals.begin(), fn.locals.end());
    for_each_mention(fn, reverse_postorder(fn),
                     [&](const Inst& inst) { work.push_back(inst.symbol); });
  }
  return changes(module, SymbolChange::Kind::remove,
                 [&](SymbolId id, const Symbol&) { return !reached[id]; });
}

std::vector<SymbolChange> make_private(const Module& module) {
  SymbolSet escapes(module.symbols.size());
  for (const Symbol& symbol : module.symbols) {
    for (const Relocation& pointer : symbol.relocations) escapes[pointer.target] = true;
  }
  for (const auto& [symbol, fn] : module.functions) {
    const Cfg cfg(fn);
    for (const SymbolId object : revealed_objects(fn, cfg, pointer_objects(fn, cfg)))
      escapes[object] = true;
  }
  return changes(module, SymbolChange::Kind::make_private, [&](SymbolId id, const Symbol& symbol) {
    return symbol.is_exposed && symbol.is_defined && !symbol.assembled && !escapes[id];
  });
}

std::vector<SymbolChange> make_constant(const Module& module) {
  SymbolSet may_change(module.symbols.size());
  for (const auto& [symbol, fn] : module.functions) {
    const Cfg cfg(fn);
    const auto objects = pointer_objects(fn, cfg);
    for (const BlockId block : cfg.order()) {
      for (const ValueId id : fn[block].insts) {
        const Inst& inst = fn[id];
        // Assembly counts as writing every global.
        if (inst.op == Op::inline_asm) return {};
        if ((inst.op == Op::store || inst.is_volatile) && objects[inst.pointer()])
          may_change[objects[inst.pointer()]] = true;
      }
    }
  }
  return changes(module, SymbolChange::Kind::make_constant, [&](SymbolId id, const Symbol& symbol) {
    return symbol.kind == Symbol::Kind::global && symbol.is_defined && !symbol.is_exposed &&
           !symbol.is_constant && !may_change[id];
  });
}

}  // namespace xcc
