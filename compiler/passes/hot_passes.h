// The passes on IR that look after the code that runs most. Each is explained at the top of its
// file.
#pragma once

#include "compiler/passes/passes.h"

namespace xcc {

FunctionPassBody promote_globals;
inline constexpr Pass kPromoteGlobals{"promote-globals", Level::O3, promote_globals,
                                      "keeps a global in values while a loop changes it", true};

FunctionPassBody merge_counters;
inline constexpr Pass kMergeCounters{"merge-counters", Level::O3, merge_counters,
                                     "lets one counter do for those in step with it"};

FunctionPassBody rotate_scans;
inline constexpr Pass kRotateScans{"rotate-scans", Level::O3, rotate_scans,
                                   "rotates the loops over strings that were not paged", true};

FunctionPassBody guess_ranges;
inline constexpr Pass kGuessRanges{"guess-ranges", Level::O3, guess_ranges,
                                   "gives a hot loop a version for small numbers", true};

FunctionPassBody guard_rows;
inline constexpr Pass kGuardRows{"guard-rows", Level::O3, guard_rows,
                                 "tests whether the row of an array is small enough to look up",
                                 true};

FunctionPassBody flatten_branches;
inline constexpr Pass kFlattenBranches{
    "flatten-branches", Level::O3, flatten_branches,
    "turns the branches of a function to be looked up into selects", true};

FunctionPassBody tabulate;
inline constexpr Pass kTabulate{"tabulate", Level::O3, tabulate,
                                "looks up dear functions of a byte in tables", true};

FunctionPassBody unroll_rounds;
inline constexpr Pass kUnrollRounds{"unroll-rounds", Level::O3, unroll_rounds,
                                    "does most trips of a short loop four at a time", true};

FunctionPassBody merge_bounds;
inline constexpr Pass kMergeBounds{"merge-bounds", Level::O3, merge_bounds,
                                   "checks both ends of a range with one comparison"};

FunctionPassBody split_compares;
inline constexpr Pass kSplitCompares{"split-compares", Level::O3, split_compares,
                                     "compares the high byte of a word first", true};

FunctionPassBody fold_into_arms;
inline constexpr Pass kFoldIntoArms{"fold-into-arms", Level::O3, fold_into_arms,
                                    "skips an operation on the way where its operand is zero"};

FunctionPassBody order_chains;
inline constexpr Pass kOrderChains{"order-chains", Level::O3, order_chains,
                                   "starts a chain of operations with the value just computed"};

}  // namespace xcc
