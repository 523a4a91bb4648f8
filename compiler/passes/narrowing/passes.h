// The passes that compute in fewer bytes than C asks for.
#pragma once

#include "compiler/pipeline/pass.h"

namespace xcc {

FunctionPassBody narrow_demanded;
inline constexpr Pass kNarrowDemanded{"narrow-demanded", Level::O2, narrow_demanded,
                                      "computes only the low bytes that are used"};

FunctionPassBody narrow_ranges;
inline constexpr Pass kNarrowRanges{"narrow-ranges", Level::O2, narrow_ranges,
                                    "computes small numbers in fewer bytes"};

FunctionPassBody narrow_counters;
inline constexpr Pass kNarrowCounters{"narrow-counters", Level::O2, narrow_counters,
                                      "narrows counters that index a small object"};

ModulePassBody narrow_shared;
inline constexpr Pass kNarrowShared{"narrow-shared", Level::O3, narrow_shared,
                                    "narrows or drops arguments, results and globals"};

FunctionPassBody guess_ranges;
inline constexpr Pass kGuessRanges{"guess-ranges", Level::O3, guess_ranges,
                                   "gives a hot loop a version for small numbers", true};

}  // namespace xcc
