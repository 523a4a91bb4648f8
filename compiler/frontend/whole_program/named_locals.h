// The locals that assembly blocks name.
#pragma once

#include "semantics/ir/ir.h"

namespace xcc::c {

// Assembly needs a fixed address, which a local of a recursive function does not have. Such a local
// gets a global twin for the assembly to name, and is copied there before each block and back after
// it. Throws InputError where a program could tell the two apart.
void fix_locals_for_assembly(ir::Module& program);

}  // namespace xcc::c
