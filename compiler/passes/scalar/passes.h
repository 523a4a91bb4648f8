// The passes that fold, share, drop and order computations.
#pragma once

#include "compiler/pipeline/pass.h"

namespace xcc {

FunctionPassBody propagate_constants;
inline constexpr Pass kPropagateConstants{"propagate-constants", Level::O2, propagate_constants,
                                          "finds the values and branches that never vary"};

FunctionPassBody simplify;
inline constexpr Pass kSimplify{"simplify", Level::O2, simplify, "applies algebraic identities"};

FunctionPassBody number_values;
inline constexpr Pass kNumberValues{"number-values", Level::O2, number_values,
                                    "computes equal values once"};

FunctionPassBody remove_dead_code;
inline constexpr Pass kRemoveDeadCode{"remove-dead-code", Level::O2, remove_dead_code,
                                      "deletes what nothing observable depends on"};

FunctionPassBody sink;
inline constexpr Pass kSink{"sink", Level::O2, sink, "moves computations to where they are used"};

FunctionPassBody order_chains;
inline constexpr Pass kOrderChains{"order-chains", Level::O3, order_chains,
                                   "starts a chain of operations with the value just computed"};

}  // namespace xcc
