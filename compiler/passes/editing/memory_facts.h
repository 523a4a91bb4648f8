// What the passes that reason about memory share.
#pragma once

#include <span>

#include "compiler/analysis/aliasing.h"
#include "compiler/passes/editor.h"

namespace xcc {

// For the editor's source. It takes the context's cache.
Aliasing aliasing_of(const Editor& editor, PassContext& context);

// Tells the checker that on entry to these blocks, `value` lies where a source access goes.
void relate_accessed_memory(Editor& editor, std::span<const ir::BlockId> blocks,
                            const ir::Inst& access, ir::ValueId value);

}  // namespace xcc
