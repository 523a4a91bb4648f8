// The witness of selection: where the code keeps each value of the IR.
#pragma once

#include "compiler/backend/emit/homes.h"
#include "compiler/backend/lower/lower.h"
#include "compiler/backend/search/search.h"
#include "semantics/witness/witness.h"

namespace xcc::backend {

// What `coalesce` made of the variables of SSA form.
struct Renaming {
  IdVector<BlockId, std::vector<Var>> live;  // on entry, parameters included, by their old names
  IdVector<Var, Var> names;
};

// A cut at each block of the IR that has a label, which says where each live value is.
witness::Witness relate_to_code(const ir::Function& fn, const Lowered& lowered,
                                const Renaming& renaming, const IdVector<BlockId, Plan>& plans,
                                Homes& homes);

}  // namespace xcc::backend
