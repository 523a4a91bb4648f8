// When a step on the whole module is allowed. proofs-notes/reshaping.md has the arguments.
#pragma once

#include <functional>

#include "semantics/witness/reshaping.h"
#include "verifier/state/failure.h"

namespace xcc::verifier {

// Proves that the second function is well formed and behaves as the first, or throws. The types of
// their calls need not be those of the callees.
using Prove =
    std::function<void(const ir::Function&, const ir::Function&, const witness::Witness&)>;

// Each throws Failure unless `witness::apply` keeps the module's behaviour.
void check_reshaping(const ir::Module& module, const witness::Reshaping& step, const Prove& prove);
void check_splitting(const ir::Module& module, const witness::Splitting& step, const Prove& prove);
void check_narrowing(const ir::Module& module, const witness::Narrowing& step, const Prove& prove);

// Throws unless the module's text shows every use of the symbol.
void require_private(const ir::Module& module, SymbolId id);

}  // namespace xcc::verifier
