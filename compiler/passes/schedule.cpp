#include "compiler/passes/schedule.h"

#include "compiler/passes/passes.h"

namespace xcc {

static constexpr Pass kRequested[] = {kInlineAlways, kUnrollMarked};

// clang-format off
static constexpr Pass kSchedule[] = {
    // Into SSA, so that the inliner sees true sizes.
    kRemoveUnreachable, kMakePrivate, kPromoteLocals, kPropagateConstants, kSimplify,
    kNarrowDemanded, kRemoveDeadCode, kCleanCfg,
    kMakeConstant, kSwitchCalls, kRemoveDeadCode, kRemoveUnreachable, kMakePrivate,

    // Inlining turns pointer arguments into addresses, and so frees more objects.
    kInlineLeaves, kRemoveUnreachable, kInlineSingleCalls, kRemoveUnreachable, kCleanCfg,
    kPropagateConstants, kSpecialiseCalls, kRemoveUnreachable, kPropagateConstants, kRemoveDeadCode,
    kMakePrivate, kMakeConstant, kZeroPagePointers, kPromoteLocals, kPropagateConstants, kSimplify,
    kCarryCounters, kNumberValues, kForwardLoads, kPropagateConstants, kRemoveDeadCode, kCleanCfg,

    // What is not inlined learns what its callers pass.
    kSplitGuards, kLoopTailCalls, kSeparateNull, kNarrowShared, kCloneFunctions, kDirectCalls,
    kGlobaliseLocals, kMakePrivate, kMakeConstant,

    // Loops get their tests at the end, and pointers become indices, so that arrays can be split.
    kThreadJumps, kPropagateConstants, kCleanCfg,
    kRotateLoops, kPropagateConstants, kRemoveDeadCode, kCleanCfg,
    kCountPointerLoops, kIndexElements, kCompareOffsets, kMakePrivate,
    kSplitObjects, kDropLimits, kSplitObjects, kNarrowShared, kZeroPagePointers,
    kPromoteGlobals, kForwardLoads, kPropagateConstants, kCleanCfg, kIndexPointers, kSimplify,

    // Unrolling, while the indices of the copies can still become constants.
    kUnrollLoops, kPropagateConstants, kCleanCfg, kUnrollHotLoops, kPropagateConstants, kCleanCfg,
    kMergeCounters, kSimplify, kRemoveDeadCode,
    kUnrollPartly, kIndexPointers, kPromoteLocals, kSimplify, kDecideBranches, kCleanCfg,
    kNumberValues, kForwardLoads, kPropagateConstants,

    // From words to bytes.
    kGuessRanges, kPropagateConstants, kDecideBranches, kCleanCfg,
    kNarrowCounters, kSimplify, kChooseAddresses, kRemoveDeadCode,
    kNarrowRanges, kSimplify, kRemoveDeadCode, kNarrowDemanded, kSimplify, kNumberValues,
    kForwardLoads, kRemoveDeadStores, kPropagateConstants, kRemoveDeadCode, kCleanCfg,
    kMergeBounds, kDecideBranches, kRemoveDeadCode, kCleanCfg, kNarrowShared,

    // Less work on each trip of a loop.
    kPageLoops, kRemoveDeadCode, kPageLoops, kPropagateConstants, kRemoveDeadCode, kCleanCfg,
    kRotateScans, kPropagateConstants, kCleanCfg,
    kHoistInvariants, kReduceCounters, kSimplify, kRemoveDeadCode, kMergeCounters, kRemoveDeadCode,

    // Tables and shifts in place of routines, and then bytes again.
    kFlattenBranches, kRemoveDeadCode, kCleanCfg, kGuardRows, kRemoveDeadCode,
    kTabulate, kRemoveDeadCode, kPairDivisions, kReduceStrength, kUseShifts,
    kNarrowRanges, kPropagateConstants, kSimplify, kRemoveDeadCode, kNarrowDemanded, kSimplify,
    kNumberValues, kRemoveDeadCode, kMergeArms, kHoistInvariants,

    // The branches and the order that suit the 6502, which simplification would undo.
    kBranchSelects, kBranchSelects, kRemoveDeadCode, kCleanCfg,
    kSplitCompares, kNumberValues, kThreadJumps, kDecideBranches, kRemoveDeadCode, kCleanCfg,
    kFoldIntoArms, kOrderChains, kRemoveDeadCode, kUnrollRounds, kRemoveDeadCode, kCleanCfg, kSink,
    kPairDivisions, kRemoveUnreachable,
};
// clang-format on

std::span<const Pass> requested_passes() { return kRequested; }
std::span<const Pass> word_passes() { return kSchedule; }

}  // namespace xcc
