// What it means to put a callee in the place of its call.
#pragma once

#include "semantics/witness/witness.h"

namespace xcc::verifier {

// The function with callees' bodies in the place of calls, numbered as witness.h says. This is what
// a call means, so it is trusted, and shares no code with the compiler's inliner. Throws Failure.
ir::Function expand_calls(const ir::Module& module, ir::Function fn,
                          const std::vector<witness::Inlining>& inlinings);

}  // namespace xcc::verifier
