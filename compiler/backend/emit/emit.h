// From the plans of the search to machine code.
#pragma once

#include "compiler/backend/emit/homes.h"
#include "compiler/backend/search/search.h"

namespace xcc::backend {

// Writes the code of the plans into `fn`. A block's label has the block's number.
void emit_code(const Graph& graph, const IdVector<BlockId, Plan>& plans, bool is_plain,
               Homes& homes, mir::Function& fn);

}  // namespace xcc::backend
