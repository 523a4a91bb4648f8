// Random programs in IR that have no undefined behaviour and print what they compute. They reach
// what C seldom does: odd widths, i1 values that cross blocks, and parameters that swap in a loop.
#pragma once

#include "semantics/ir/ir.h"

namespace xcc::ir {

Module random_program(uint32_t seed);

}  // namespace xcc::ir
