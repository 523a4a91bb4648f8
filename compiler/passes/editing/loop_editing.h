// Edits that several passes make to loops.
#pragma once

#include "compiler/analysis/loops.h"
#include "compiler/passes/editor.h"

namespace xcc {

// A new block on all the ways into the loop, which must still be where the source has them.
ir::BlockId add_preheader(Editor& editor, const Loops& loops, LoopId id);

// Makes the loop's only latch go round until `counter` equals `last`.
void replace_exit_test(Editor& editor, const Loop& loop, ir::ValueId counter, ir::ValueId last);

}  // namespace xcc
