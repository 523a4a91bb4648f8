// When the table of symbols may change.
#pragma once

#include "semantics/witness/witness.h"

namespace xcc::verifier {

// Throws Failure unless the text of the module shows that all of the changes, made together, keep
// its behaviour.
void check_symbol_changes(const ir::Module& module,
                          const std::vector<witness::SymbolChange>& changes);

// What is wrong, if anything, with the symbols from number `first` on, which a pass has added.
std::optional<std::string> find_wrong_addition(const SymbolTable& symbols, size_t first);

}  // namespace xcc::verifier
