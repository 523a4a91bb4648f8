// The passes on loops and their counters.
#pragma once

#include "compiler/pipeline/pass.h"

namespace xcc {

FunctionPassBody rotate_loops;
inline constexpr Pass kRotateLoops{"rotate-loops", Level::O3, rotate_loops,
                                   "moves a loop's test to its end"};

FunctionPassBody rotate_scans;
inline constexpr Pass kRotateScans{"rotate-scans", Level::O3, rotate_scans,
                                   "rotates the loops over strings that were not paged", true};

FunctionPassBody unroll_loops;
inline constexpr Pass kUnrollLoops{"unroll-loops", Level::O2, unroll_loops,
                                   "unrolls loops of a few trips"};

FunctionPassBody unroll_hot_loops;
inline constexpr Pass kUnrollHotLoops{"unroll-hot-loops", Level::O3, unroll_hot_loops,
                                      "unrolls longer loops that run often", true};

// Throws InputError for a marked loop whose trips it cannot count.
FunctionPassBody unroll_marked;
inline constexpr Pass kUnrollMarked{"unroll-marked", Level::O0, unroll_marked,
                                    "unrolls the loops that the source marks"};

FunctionPassBody unroll_partly;
inline constexpr Pass kUnrollPartly{"unroll-partly", Level::O3, unroll_partly,
                                    "does several trips of a short hot loop in one round", true};

FunctionPassBody unroll_rounds;
inline constexpr Pass kUnrollRounds{"unroll-rounds", Level::O3, unroll_rounds,
                                    "does most trips of a short loop four at a time", true};

FunctionPassBody hoist_invariants;
inline constexpr Pass kHoistInvariants{"hoist-invariants", Level::O3, hoist_invariants,
                                       "moves unchanging work out of loops"};

FunctionPassBody carry_counters;
inline constexpr Pass kCarryCounters{"carry-counters", Level::O3, carry_counters,
                                     "keeps a global loop counter in a value too"};

FunctionPassBody count_pointer_loops;
inline constexpr Pass kCountPointerLoops{"count-pointer-loops", Level::O3, count_pointer_loops,
                                         "gives a loop between two addresses a counter"};

FunctionPassBody merge_counters;
inline constexpr Pass kMergeCounters{"merge-counters", Level::O3, merge_counters,
                                     "lets one counter do for those in step with it"};

FunctionPassBody reduce_counters;
inline constexpr Pass kReduceCounters{
    "reduce-counters", Level::O3, reduce_counters,
    "steps scaled indices and addresses instead of computing them"};

FunctionPassBody page_loops;
inline constexpr Pass kPageLoops{"page-loops", Level::O2, page_loops,
                                 "walks memory a page at a time, with a byte as the index", true};

}  // namespace xcc
