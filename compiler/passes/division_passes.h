// The passes that finish what reduce-strength began. Each is explained at the top of its file.
#pragma once

#include "compiler/passes/passes.h"

namespace xcc {

FunctionPassBody branch_selects;
inline constexpr Pass kBranchSelects{
    "branch-selects", Level::O3, branch_selects,
    "computes the operands of a select only where they are chosen"};

FunctionPassBody pair_divisions;
inline constexpr Pass kPairDivisions{"pair-divisions", Level::O3, pair_divisions,
                                     "brings a quotient and its remainder together"};

}  // namespace xcc
