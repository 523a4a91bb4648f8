#pragma once

#include "semantics/witness/witness.h"

namespace xcc::verifier {

// Throws Failure unless the text of the module shows that all of the changes, made together, keep
// its behaviour.
void check_symbol_changes(const ir::Module& module,
                          const std::vector<witness::SymbolChange>& changes);

}  // namespace xcc::verifier
