// What selection may do to the table of symbols.
#pragma once

#include "semantics/mir/mir.h"

namespace xcc::verifier {

// Throws Failure unless the program has the module's symbols and functions, and beside them only
// the runtime's routines and plain storage.
void check_declarations_match(const ir::Module& module, const mir::Program& program);

}  // namespace xcc::verifier
