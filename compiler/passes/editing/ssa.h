// Puts a variable that has several definitions into SSA form.
#pragma once

#include <map>
#include <vector>

#include "semantics/ir/cfg.h"

namespace xcc {

using BlockValues = std::map<ir::BlockId, ir::ValueId>;

// Given the variable's value at the end of each block that sets it, gives its value on entry to
// the `needed` blocks and to all on the way there. Adds parameters where different values meet.
// Every path to a needed block must set the variable.
std::vector<std::pair<ir::BlockId, ir::ValueId>> values_on_entry(ir::Function& fn,
                                                                 const ir::Cfg& cfg, ir::Type type,
                                                                 const BlockValues& at_end,
                                                                 std::vector<ir::BlockId> needed);

}  // namespace xcc
