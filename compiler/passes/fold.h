// Evaluates operations on constants.
#pragma once

#include <span>

#include "semantics/ir/ir.h"

namespace xcc {

// The constant of `fn` that a pure operation gives on these operands. None if they are not all
// constants, if the operation is undefined on them, or if the result depends on the layout.
ir::ValueId fold(ir::Function& fn, const ir::Inst& inst, std::span<const ir::ValueId> operands);

// The edge that a branch or switch takes when it tests these bits.
size_t edge_taken(const ir::Terminator& end, uint64_t bits);

// Turns a branch or switch into a jump along one of its edges.
void take_edge(ir::Terminator& end, size_t edge);

}  // namespace xcc
