// Hands the ranges on which a change rests to the checker, which proves them.
#pragma once

#include "compiler/analysis/ranges.h"
#include "compiler/passes/editor.h"

namespace xcc {

// For a value of the new code, which is available in the block.
void add_invariants(Editor& editor, ir::BlockId block, ir::ValueId value, const Range& range);

// Tells the checker what it needs to find the ranges of these source values again.
void add_range_invariants(Editor& editor, const Ranges& ranges, std::vector<ir::ValueId> relied_on);

// For a source value whose image no longer shows how it is computed.
void keep_range(Editor& editor, const Ranges& ranges, ir::ValueId value);

}  // namespace xcc
