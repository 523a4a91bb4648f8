// The cycles of a module's calls, and the handler that each function serves. A call through a
// pointer counts as a call of every function whose address is taken.
#pragma once

#include <vector>

#include "semantics/ir/ir.h"

namespace xcc::backend {

class CallGraph {
 public:
  explicit CallGraph(const ir::Module& module);

  // The module's functions, each after those that it calls, but for cycles.
  const std::vector<SymbolId>& callees_first() const { return order_; }
  bool is_recursive(SymbolId function) const { return nodes_[function].is_recursive; }
  // Whether `caller` can run again during its call or assembly block.
  bool reenters(SymbolId caller, const ir::Inst& call) const;
  // The longest chain of calls below a function, outside its cycle.
  unsigned height(SymbolId function) const { return nodes_[function].height; }
  // The handler that calls a function, if any.
  SymbolId handler_of(SymbolId function) const { return nodes_[function].handler; }
  bool is_named_by_assembly(SymbolId symbol) const { return nodes_[symbol].is_named_by_assembly; }

 private:
  struct Node {
    std::vector<SymbolId> callees;
    uint32_t component = 0;
    unsigned height = 0;
    SymbolId handler;
    bool is_recursive = false, is_named_by_assembly = false;
  };

  void add_calls(const ir::Function& fn);
  void mark_thread(SymbolId handler);
  void find_cycles();
  void close_component(const std::vector<SymbolId>& members);

  const ir::Module& module_;
  IdVector<SymbolId, Node> nodes_;
  SymbolId unknown_;  // an extra node that calls every exposed function
  std::vector<SymbolId> order_;
  uint32_t component_count_ = 0;
};

}  // namespace xcc::backend
