// From a function of byte-split IR to its graph.
#pragma once

#include <map>

#include "compiler/backend/graph.h"
#include "compiler/backend/linkage.h"

namespace xcc::backend {

using Bytes = std::vector<Var>;  // lowest first

struct Lowered {
  Graph graph;
  // Without code or homes. If its convention is its own, its inputs are still to be placed: they
  // are the entry's parameters.
  mir::Function function;
  Bytes frame;  // the address of this activation's frame on the software stack
  // Empty for a constant, and for an i1 that is computed afresh at each use.
  IdVector<ir::ValueId, Bytes> bytes;
  // For the result of a routine, how many of its bytes are wanted. The rest only fill it up.
  std::map<ir::ValueId, size_t> wanted_bytes;
};

// The function's callees must have their contracts.
Lowered lower(const ir::Function& fn, Linkage& linkage);

// Keeps the variables that are live across a recursive call out of the next activation's way.
void save_across_recursion(Graph& graph, Linkage& linkage);

}  // namespace xcc::backend
