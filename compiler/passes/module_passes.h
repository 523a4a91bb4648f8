// The passes on the whole program, and those that serve them. Each is explained at the top of its
// file.
#pragma once

#include "compiler/passes/passes.h"

namespace xcc {

using ModulePassBody = std::remove_pointer_t<ModulePass>;

ModulePassBody split_guards;
inline constexpr Pass kSplitGuards{"split-guards", Level::O3, split_guards,
                                   "moves the tests that end a recursion before its calls", true};

ModulePassBody loop_tail_calls;
inline constexpr Pass kLoopTailCalls{"loop-tail-calls", Level::O3, loop_tail_calls,
                                     "turns a function's last call of itself into a jump"};

ModulePassBody globalise_locals;
inline constexpr Pass kGlobaliseLocals{"globalise-locals", Level::O3, globalise_locals,
                                       "gives locals that are passed to calls a fixed address"};

ModulePassBody clone_functions;
inline constexpr Pass kCloneFunctions{"clone-functions", Level::O3, clone_functions,
                                      "copies hot functions for the objects that they are passed",
                                      true};

ModulePassBody narrow_shared;
inline constexpr Pass kNarrowShared{"narrow-shared", Level::O3, narrow_shared,
                                    "narrows or drops arguments, results and globals"};

ModulePassBody zero_page_pointers;
inline constexpr Pass kZeroPagePointers{"zero-page-pointers", Level::O3, zero_page_pointers,
                                        "puts the busiest global pointers in page zero"};

FunctionPassBody direct_calls;
inline constexpr Pass kDirectCalls{"direct-calls", Level::O3, direct_calls,
                                   "calls a known function without a pointer"};

FunctionPassBody switch_calls;
inline constexpr Pass kSwitchCalls{"switch-calls", Level::O3, switch_calls,
                                   "turns a call through a constant table into a switch", true};

FunctionPassBody index_elements;
inline constexpr Pass kIndexElements{"index-elements", Level::O3, index_elements,
                                     "turns a pointer to elements of one array into their number"};

FunctionPassBody separate_null;
inline constexpr Pass kSeparateNull{"separate-null", Level::O3, separate_null,
                                    "makes a flag and a pointer of a pointer that may be null"};

FunctionPassBody compare_offsets;
inline constexpr Pass kCompareOffsets{"compare-offsets", Level::O3, compare_offsets,
                                      "compares the numbers of elements in place of pointers"};

ModulePassBody split_objects;
inline constexpr Pass kSplitObjects{"split-objects", Level::O3, split_objects,
                                    "makes an array of each byte of an array's elements"};

FunctionPassBody drop_limits;
inline constexpr Pass kDropLimits{"drop-limits", Level::O2, drop_limits,
                                  "forgets that an index cannot overflow"};

}  // namespace xcc
