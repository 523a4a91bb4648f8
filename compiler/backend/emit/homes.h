// The locals in which variables live. One is made when code first names it, and the linker overlays
// those whose lives do not meet.
#pragma once

#include "compiler/backend/graph.h"

namespace xcc::backend {

class Homes {
 public:
  Homes(const Graph& graph, SymbolTable& symbols, mir::Function& owner)
      : graph_(graph), symbols_(symbols), owner_(owner), homes_(graph.vars.size()) {}

  mir::Location of(Var var);
  const SymbolTable& symbols() const { return symbols_; }

 private:
  const Graph& graph_;
  SymbolTable& symbols_;
  mir::Function& owner_;
  IdVector<Var, SymbolId> homes_;
};

}  // namespace xcc::backend
