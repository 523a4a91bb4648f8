// The names that assembly files export.
#pragma once

#include "semantics/ir/ir.h"

namespace xcc::c {

// Replaces each label that an assembly file exports by its value: a place in a segment, or a
// number. A call of one becomes a call through that address. Throws InputError.
void resolve_labels(ir::Module& program);

}  // namespace xcc::c
