// Evaluates operations on constants.
#pragma once

#include <map>
#include <span>

#include "compiler/analysis/operations.h"

namespace xcc {

// The constant of `fn` that a pure operation gives on these operands. None if they are not all
// constants, if the operation is undefined on them, or if the result depends on the layout.
ir::ValueId fold(ir::Function& fn, const ir::Inst& inst, std::span<const ir::ValueId> operands);

// Values, and the constants that they are taken to have.
using Constants = std::map<ir::ValueId, ir::ValueId>;

// The parameters to which the edge hands a constant.
Constants constants_on(const ir::Function& fn, const ir::Edge& edge);

// The constant that a value has if those in `known` have theirs, or none. It looks only a few
// operations deep.
ir::ValueId fold_given(ir::Function& fn, ir::ValueId value, const Constants& known,
                       unsigned depth = 6);

// The edge that a branch or switch takes when it tests these bits.
size_t edge_taken(const ir::Terminator& end, uint64_t bits);

// Turns a branch or switch into a jump along one of its edges.
void take_edge(ir::Terminator& end, size_t edge);

// For a switch on a value that is at most `greatest`.
void drop_cases_above(ir::Terminator& end, uint64_t greatest);

}  // namespace xcc
