// Gives a file the library routines that the front end's own calls need.
#pragma once

#include <set>
#include <string>

#include "semantics/ir/ir.h"

namespace xcc::equivalence {

// The front end calls library routines for some operations, such as copying a large struct. Those
// calls are no events, so this adds the routines as static functions. Gives the names it defined.
std::set<std::string> add_routines(ir::Module& module);

}  // namespace xcc::equivalence
