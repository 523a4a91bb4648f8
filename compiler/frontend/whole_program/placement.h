// Gives `__at` and `__section` their meaning in a whole program.
#pragma once

#include "semantics/ir/ir.h"

namespace xcc::c {

// Each use of a variable with a fixed address becomes that number, so that no pass can tell the
// variable from the memory or the device that is there. Its symbol stays, to reserve and fill the
// bytes. A function that is only declared at an address is called like any code that is not ours.
void apply_placements(ir::Module& program);

}  // namespace xcc::c
