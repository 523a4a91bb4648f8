// The passes on IR. Each is explained at the top of its file.
#pragma once

#include "compiler/passes/editor.h"

namespace xcc {

PassResult promote_locals(const ir::Function& fn, PassContext& context);
PassResult propagate_constants(const ir::Function& fn, PassContext& context);
PassResult simplify(const ir::Function& fn, PassContext& context);
PassResult clean_cfg(const ir::Function& fn, PassContext& context);
PassResult remove_dead_code(const ir::Function& fn, PassContext& context);
PassResult number_values(const ir::Function& fn, PassContext& context);
PassResult forward_loads(const ir::Function& fn, PassContext& context);
PassResult remove_dead_stores(const ir::Function& fn, PassContext& context);
PassResult inline_leaves(const ir::Function& fn, PassContext& context);
PassResult inline_single_calls(const ir::Function& fn, PassContext& context);
PassResult unroll_loops(const ir::Function& fn, PassContext& context);
PassResult unroll_hot_loops(const ir::Function& fn, PassContext& context);
PassResult narrow_ranges(const ir::Function& fn, PassContext& context);
PassResult narrow_demanded(const ir::Function& fn, PassContext& context);
PassResult index_pointers(const ir::Function& fn, PassContext& context);
PassResult choose_addresses(const ir::Function& fn, PassContext& context);
PassResult page_loops(const ir::Function& fn, PassContext& context);
PassResult sink(const ir::Function& fn, PassContext& context);
PassResult reduce_strength(const ir::Function& fn, PassContext& context);
PassResult reduce_counters(const ir::Function& fn, PassContext& context);
PassResult hoist_invariants(const ir::Function& fn, PassContext& context);
PassResult rotate_loops(const ir::Function& fn, PassContext& context);
PassResult thread_jumps(const ir::Function& fn, PassContext& context);
PassResult merge_arms(const ir::Function& fn, PassContext& context);
PassResult specialise_calls(const ir::Function& fn, PassContext& context);
PassResult count_pointer_loops(const ir::Function& fn, PassContext& context);
PassResult carry_counters(const ir::Function& fn, PassContext& context);
PassResult narrow_counters(const ir::Function& fn, PassContext& context);
PassResult unroll_partly(const ir::Function& fn, PassContext& context);
PassResult decide_branches(const ir::Function& fn, PassContext& context);
std::vector<witness::SymbolChange> make_private(const ir::Module& module);
std::vector<witness::SymbolChange> make_constant(const ir::Module& module);
std::vector<witness::SymbolChange> remove_unreachable(const ir::Module& module);

inline constexpr Pass kPromoteLocals{"promote-locals", Level::O2, promote_locals,
                                     "keeps locals in SSA values"},
    kPropagateConstants{"propagate-constants", Level::O2, propagate_constants,
                        "finds the values and branches that never vary"},
    kSimplify{"simplify", Level::O2, simplify, "applies algebraic identities"},
    kCleanCfg{"clean-cfg", Level::O2, clean_cfg,
              "merges blocks, and drops empty ones and needless parameters"},
    kRemoveDeadCode{"remove-dead-code", Level::O2, remove_dead_code,
                    "deletes what nothing observable depends on"},
    kNumberValues{"number-values", Level::O2, number_values, "computes equal values once"},
    kForwardLoads{"forward-loads", Level::O2, forward_loads,
                  "reuses a value that was just stored or loaded"},
    kRemoveDeadStores{"remove-dead-stores", Level::O2, remove_dead_stores,
                      "deletes stores that nothing reads"},
    kInlineLeaves{"inline-leaves", Level::O2, inline_leaves,
                  "inlines small functions that call nothing"},
    kUnrollLoops{"unroll-loops", Level::O2, unroll_loops, "unrolls loops of a few trips"},
    kNarrowRanges{"narrow-ranges", Level::O2, narrow_ranges,
                  "computes small numbers in fewer bytes"},
    kNarrowDemanded{"narrow-demanded", Level::O2, narrow_demanded,
                    "computes only the low bytes that are used"},
    kIndexPointers{"index-pointers", Level::O2, index_pointers,
                   "turns a pointer that walks a small object into an offset"},
    kChooseAddresses{"choose-addresses", Level::O2, choose_addresses,
                     "splits addresses into a base and a byte index"},
    kSink{"sink", Level::O2, sink, "moves computations to where they are used"},
    kMakePrivate{"make-private", Level::O2, make_private,
                 "finds the objects that no unknown pointer can reach"},
    kMakeConstant{"make-constant", Level::O2, make_constant,
                  "finds the globals that are never written"},
    kRemoveUnreachable{"remove-unreachable", Level::O3, remove_unreachable,
                       "deletes the functions and globals that nothing names"},
    kInlineSingleCalls{"inline-single-calls", Level::O3, inline_single_calls,
                       "inlines functions that are called once"},
    kUnrollHotLoops{"unroll-hot-loops", Level::O3, unroll_hot_loops,
                    "unrolls longer loops that run often"},
    kReduceStrength{"reduce-strength", Level::O3, reduce_strength,
                    "multiplies and divides by constants with shifts and adds"},
    kReduceCounters{"reduce-counters", Level::O3, reduce_counters,
                    "steps scaled indices and addresses instead of computing them"},
    kHoistInvariants{"hoist-invariants", Level::O3, hoist_invariants,
                     "moves unchanging work out of loops"},
    kMergeArms{"merge-arms", Level::O3, merge_arms,
               "computes before a branch what both arms compute"},
    kSpecialiseCalls{"specialise-calls", Level::O3, specialise_calls,
                     "inlines hot calls that pass an object's address"},
    kCountPointerLoops{"count-pointer-loops", Level::O3, count_pointer_loops,
                       "gives a loop between two addresses a counter"},
    kCarryCounters{"carry-counters", Level::O3, carry_counters,
                   "keeps a global loop counter in a value too"},
    kNarrowCounters{"narrow-counters", Level::O2, narrow_counters,
                    "narrows counters that index a small object"},
    kPageLoops{"page-loops", Level::O3, page_loops,
               "walks memory a page at a time, with a byte as the index"},
    kUnrollPartly{"unroll-partly", Level::O3, unroll_partly,
                  "does several trips of a short hot loop in one round"},
    kDecideBranches{"decide-branches", Level::O2, decide_branches,
                    "drops the branches that ranges decide"},
    kRotateLoops{"rotate-loops", Level::O3, rotate_loops, "moves a loop's test to its end"},
    kThreadJumps{"thread-jumps", Level::O3, thread_jumps,
                 "skips a test whose outcome the way into it decides"};

}  // namespace xcc
