// The passes that inline, copy and redirect calls.
#pragma once

#include "compiler/pipeline/pass.h"

namespace xcc {

FunctionPassBody inline_always;
inline constexpr Pass kInlineAlways{"inline-always", Level::O0, inline_always,
                                    "inlines the functions that are marked always_inline"};

FunctionPassBody inline_leaves;
inline constexpr Pass kInlineLeaves{"inline-leaves", Level::O2, inline_leaves,
                                    "inlines small functions that call nothing"};

FunctionPassBody specialise_calls;
inline constexpr Pass kSpecialiseCalls{"specialise-calls", Level::O3, specialise_calls,
                                       "inlines hot calls that pass an object's address", true};

FunctionPassBody inline_single_calls;
inline constexpr Pass kInlineSingleCalls{"inline-single-calls", Level::O3, inline_single_calls,
                                         "inlines functions that are called once"};

ModulePassBody clone_functions;
inline constexpr Pass kCloneFunctions{"clone-functions", Level::O3, clone_functions,
                                      "copies hot functions for the objects that they are passed",
                                      true};

FunctionPassBody direct_calls;
inline constexpr Pass kDirectCalls{"direct-calls", Level::O3, direct_calls,
                                   "calls a known function without a pointer"};

FunctionPassBody switch_calls;
inline constexpr Pass kSwitchCalls{"switch-calls", Level::O3, switch_calls,
                                   "turns a call through a constant table into a switch", true};

ModulePassBody split_guards;
inline constexpr Pass kSplitGuards{"split-guards", Level::O3, split_guards,
                                   "moves the tests that end a recursion before its calls", true};

ModulePassBody loop_tail_calls;
inline constexpr Pass kLoopTailCalls{"loop-tail-calls", Level::O3, loop_tail_calls,
                                     "turns a function's last call of itself into a jump"};

}  // namespace xcc
