// The passes that change blocks and branches.
#pragma once

#include "compiler/pipeline/pass.h"

namespace xcc {

FunctionPassBody clean_cfg;
inline constexpr Pass kCleanCfg{"clean-cfg", Level::O2, clean_cfg,
                                "merges blocks, and drops empty ones and needless parameters"};

FunctionPassBody decide_branches;
inline constexpr Pass kDecideBranches{"decide-branches", Level::O2, decide_branches,
                                      "drops the branches that ranges decide"};

FunctionPassBody thread_jumps;
inline constexpr Pass kThreadJumps{"thread-jumps", Level::O3, thread_jumps,
                                   "skips a test whose outcome the way into it decides"};

FunctionPassBody merge_arms;
inline constexpr Pass kMergeArms{"merge-arms", Level::O3, merge_arms,
                                 "computes before a branch what both arms compute"};

FunctionPassBody merge_bounds;
inline constexpr Pass kMergeBounds{"merge-bounds", Level::O3, merge_bounds,
                                   "checks both ends of a range with one comparison"};

FunctionPassBody split_compares;
inline constexpr Pass kSplitCompares{"split-compares", Level::O3, split_compares,
                                     "compares the high byte of a word first", true};

FunctionPassBody fold_into_arms;
inline constexpr Pass kFoldIntoArms{"fold-into-arms", Level::O3, fold_into_arms,
                                    "skips an operation on the way where its operand is zero"};

FunctionPassBody branch_selects;
inline constexpr Pass kBranchSelects{
    "branch-selects", Level::O3, branch_selects,
    "computes the operands of a select only where they are chosen"};

}  // namespace xcc
