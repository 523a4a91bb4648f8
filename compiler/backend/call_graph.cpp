#include "compiler/backend/call_graph.h"

#include <algorithm>

#include "semantics/ir/cfg.h"
#include "semantics/ir/handlers.h"

namespace xcc::backend {

CallGraph::CallGraph(const ir::Module& module)
    : module_(module), nodes_(module.symbols.size() + 1), unknown_(module.symbols.size()) {
  for (const auto& [symbol, fn] : module.functions) {
    add_calls(fn);
    if (module.symbols[symbol].is_exposed && !ir::is_handler(fn.kind))
      nodes_[unknown_].callees.push_back(symbol);
  }
  find_cycles();
  for (const auto& [symbol, fn] : module.functions) {
    if (ir::is_handler(fn.kind)) mark_thread(symbol);
  }
}

void CallGraph::add_calls(const ir::Function& fn) {
  std::vector<SymbolId>& callees = nodes_[fn.symbol].callees;
  for (const ir::BlockId block : ir::reverse_postorder(fn)) {
    for (const ir::ValueId id : fn[block].insts) {
      const ir::Inst& inst = fn[id];
      if (inst.op == ir::Op::call) callees.push_back(inst.symbol);
      if (inst.op == ir::Op::call_indirect) callees.push_back(unknown_);
      if (inst.op != ir::Op::inline_asm) continue;
      for (const ir::ValueId operand : inst.operands) {
        const SymbolId named = fn[operand].symbol;
        if (named) nodes_[named].is_named_by_assembly = true;
        if (module_.functions.contains(named) && !ir::is_handler(module_, named))
          callees.push_back(named);
        if (named && module_.symbols[named].assembled) callees.push_back(unknown_);
      }
    }
  }
}

void CallGraph::mark_thread(SymbolId handler) {
  for (std::vector<SymbolId> pending{handler}; !pending.empty();) {
    const SymbolId id = pending.back();
    pending.pop_back();
    if (id != unknown_ && std::exchange(nodes_[id].handler, handler) != handler)
      pending.insert(pending.end(), nodes_[id].callees.begin(), nodes_[id].callees.end());
  }
}

// Tarjan's algorithm, which finishes the components of callees first.
void CallGraph::find_cycles() {
  struct Visit {
    SymbolId node;
    size_t next_callee, stack_position;
  };
  IdVector<SymbolId, size_t> lowest(nodes_.size());  // one more than a position in `open`
  std::vector<SymbolId> open;
  std::vector<Visit> path;
  const auto enter = [&](SymbolId node) {
    path.push_back({node, 0, open.size()});
    open.push_back(node);
    lowest[node] = open.size();
  };
  for (const auto& [root, fn] : module_.functions) {
    if (lowest[root] == 0) enter(root);
    while (!path.empty()) {
      const auto [node, next_callee, position] = path.back();
      if (next_callee < nodes_[node].callees.size()) {
        const SymbolId callee = nodes_[node].callees[next_callee];
        if (lowest[callee] == 0) {
          enter(callee);
          continue;
        }
        if (nodes_[callee].component == 0) lowest[node] = std::min(lowest[node], lowest[callee]);
        ++path.back().next_callee;
        continue;
      }
      path.pop_back();
      if (lowest[node] != position + 1) continue;
      close_component({open.begin() + static_cast<ptrdiff_t>(position), open.end()});
      open.resize(position);
    }
  }
}

void CallGraph::close_component(const std::vector<SymbolId>& members) {
  ++component_count_;
  for (const SymbolId member : members) nodes_[member].component = component_count_;
  unsigned height = 0;
  bool is_recursive = false;
  for (const SymbolId member : members) {
    for (const SymbolId callee : nodes_[member].callees) {
      const bool is_inside = nodes_[callee].component == component_count_;
      is_recursive |= is_inside;
      if (!is_inside) height = std::max(height, nodes_[callee].height + 1);
    }
  }
  for (const SymbolId member : members) {
    nodes_[member].height = height;
    nodes_[member].is_recursive = is_recursive;
    if (module_.functions.contains(member)) order_.push_back(member);
  }
}

bool CallGraph::reenters(SymbolId caller, const ir::Inst& call) const {
  if (call.op == ir::Op::inline_asm) return is_recursive(caller);
  const SymbolId callee = call.op == ir::Op::call ? call.symbol : unknown_;
  return nodes_[callee].component == nodes_[caller].component;
}

}  // namespace xcc::backend
