// The passes on IR. Each is explained at the top of its file.
#pragma once

#include <type_traits>

#include "compiler/passes/editor.h"

namespace xcc {

// The two kinds of function that a pass on IR can be.
using FunctionPassBody = std::remove_pointer_t<FunctionPass>;
using SymbolPassBody = std::remove_pointer_t<SymbolPass>;

// Under -flocal, a function's optimisation may use only what its own source file defines.
inline bool may_look_into(const PassContext& context, const ir::Function& fn, SymbolId symbol) {
  const SymbolTable& symbols = context.module.symbols;
  return !context.options.is_local || !symbols[symbol].is_external ||
         symbols[symbol].unit == symbols[fn.symbol].unit;
}

FunctionPassBody promote_locals;
inline constexpr Pass kPromoteLocals{"promote-locals", Level::O2, promote_locals,
                                     "keeps locals in SSA values"};

FunctionPassBody propagate_constants;
inline constexpr Pass kPropagateConstants{"propagate-constants", Level::O2, propagate_constants,
                                          "finds the values and branches that never vary"};

FunctionPassBody decide_branches;
inline constexpr Pass kDecideBranches{"decide-branches", Level::O2, decide_branches,
                                      "drops the branches that ranges decide"};

FunctionPassBody simplify;
inline constexpr Pass kSimplify{"simplify", Level::O2, simplify, "applies algebraic identities"};

FunctionPassBody clean_cfg;
inline constexpr Pass kCleanCfg{"clean-cfg", Level::O2, clean_cfg,
                                "merges blocks, and drops empty ones and needless parameters"};

FunctionPassBody remove_dead_code;
inline constexpr Pass kRemoveDeadCode{"remove-dead-code", Level::O2, remove_dead_code,
                                      "deletes what nothing observable depends on"};

FunctionPassBody number_values;
inline constexpr Pass kNumberValues{"number-values", Level::O2, number_values,
                                    "computes equal values once"};

FunctionPassBody forward_loads;
inline constexpr Pass kForwardLoads{"forward-loads", Level::O2, forward_loads,
                                    "reuses a value that was just stored or loaded"};

FunctionPassBody remove_dead_stores;
inline constexpr Pass kRemoveDeadStores{"remove-dead-stores", Level::O2, remove_dead_stores,
                                        "deletes stores that nothing reads"};

FunctionPassBody inline_leaves;
inline constexpr Pass kInlineLeaves{"inline-leaves", Level::O2, inline_leaves,
                                    "inlines small functions that call nothing"};

FunctionPassBody unroll_loops;
inline constexpr Pass kUnrollLoops{"unroll-loops", Level::O2, unroll_loops,
                                   "unrolls loops of a few trips"};

FunctionPassBody narrow_ranges;
inline constexpr Pass kNarrowRanges{"narrow-ranges", Level::O2, narrow_ranges,
                                    "computes small numbers in fewer bytes"};

FunctionPassBody narrow_counters;
inline constexpr Pass kNarrowCounters{"narrow-counters", Level::O2, narrow_counters,
                                      "narrows counters that index a small object"};

FunctionPassBody narrow_demanded;
inline constexpr Pass kNarrowDemanded{"narrow-demanded", Level::O2, narrow_demanded,
                                      "computes only the low bytes that are used"};

FunctionPassBody index_pointers;
inline constexpr Pass kIndexPointers{"index-pointers", Level::O2, index_pointers,
                                     "turns a pointer that walks a small object into an offset"};

FunctionPassBody choose_addresses;
inline constexpr Pass kChooseAddresses{"choose-addresses", Level::O2, choose_addresses,
                                       "splits addresses into a base and a byte index"};

FunctionPassBody sink;
inline constexpr Pass kSink{"sink", Level::O2, sink, "moves computations to where they are used"};

SymbolPassBody make_private;
inline constexpr Pass kMakePrivate{"make-private", Level::O2, make_private,
                                   "finds the objects that no unknown pointer can reach"};

SymbolPassBody make_constant;
inline constexpr Pass kMakeConstant{"make-constant", Level::O2, make_constant,
                                    "finds the globals that are never written"};

SymbolPassBody remove_unreachable;
inline constexpr Pass kRemoveUnreachable{"remove-unreachable", Level::O3, remove_unreachable,
                                         "deletes the functions and globals that nothing names"};

FunctionPassBody inline_single_calls;
inline constexpr Pass kInlineSingleCalls{"inline-single-calls", Level::O3, inline_single_calls,
                                         "inlines functions that are called once"};

FunctionPassBody specialise_calls;
inline constexpr Pass kSpecialiseCalls{"specialise-calls", Level::O3, specialise_calls,
                                       "inlines hot calls that pass an object's address", true};

FunctionPassBody thread_jumps;
inline constexpr Pass kThreadJumps{"thread-jumps", Level::O3, thread_jumps,
                                   "skips a test whose outcome the way into it decides"};

FunctionPassBody merge_arms;
inline constexpr Pass kMergeArms{"merge-arms", Level::O3, merge_arms,
                                 "computes before a branch what both arms compute"};

FunctionPassBody rotate_loops;
inline constexpr Pass kRotateLoops{"rotate-loops", Level::O3, rotate_loops,
                                   "moves a loop's test to its end"};

FunctionPassBody unroll_hot_loops;
inline constexpr Pass kUnrollHotLoops{"unroll-hot-loops", Level::O3, unroll_hot_loops,
                                      "unrolls longer loops that run often", true};

FunctionPassBody unroll_partly;
inline constexpr Pass kUnrollPartly{"unroll-partly", Level::O3, unroll_partly,
                                    "does several trips of a short hot loop in one round", true};

FunctionPassBody hoist_invariants;
inline constexpr Pass kHoistInvariants{"hoist-invariants", Level::O3, hoist_invariants,
                                       "moves unchanging work out of loops"};

FunctionPassBody carry_counters;
inline constexpr Pass kCarryCounters{"carry-counters", Level::O3, carry_counters,
                                     "keeps a global loop counter in a value too"};

FunctionPassBody count_pointer_loops;
inline constexpr Pass kCountPointerLoops{"count-pointer-loops", Level::O3, count_pointer_loops,
                                         "gives a loop between two addresses a counter"};

FunctionPassBody reduce_counters;
inline constexpr Pass kReduceCounters{
    "reduce-counters", Level::O3, reduce_counters,
    "steps scaled indices and addresses instead of computing them"};

FunctionPassBody reduce_strength;
inline constexpr Pass kReduceStrength{"reduce-strength", Level::O3, reduce_strength,
                                      "multiplies and divides by constants with shifts and adds"};

FunctionPassBody page_loops;
inline constexpr Pass kPageLoops{"page-loops", Level::O3, page_loops,
                                 "walks memory a page at a time, with a byte as the index", true};

}  // namespace xcc
