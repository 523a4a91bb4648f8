// The passes that make multiplications, divisions and other dear functions cheap.
#pragma once

#include "compiler/pipeline/pass.h"

namespace xcc {

FunctionPassBody reduce_strength;
inline constexpr Pass kReduceStrength{"reduce-strength", Level::O3, reduce_strength,
                                      "multiplies and divides by constants with shifts and adds"};

FunctionPassBody use_shifts;
inline constexpr Pass kUseShifts{
    "use-shifts", Level::O2, use_shifts,
    "turns short products, and divisions by powers of two, into shifts"};

FunctionPassBody pair_divisions;
inline constexpr Pass kPairDivisions{"pair-divisions", Level::O3, pair_divisions,
                                     "brings a quotient and its remainder together"};

FunctionPassBody tabulate;
inline constexpr Pass kTabulate{"tabulate", Level::O3, tabulate,
                                "looks up dear functions of a byte in tables", true};

FunctionPassBody flatten_branches;
inline constexpr Pass kFlattenBranches{
    "flatten-branches", Level::O3, flatten_branches,
    "turns the branches of a function to be looked up into selects", true};

FunctionPassBody guard_rows;
inline constexpr Pass kGuardRows{"guard-rows", Level::O3, guard_rows,
                                 "tests whether the row of an array is small enough to look up",
                                 true};

}  // namespace xcc
