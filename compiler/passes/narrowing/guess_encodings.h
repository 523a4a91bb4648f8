// The first half of narrow-shared: hopeful guesses, which it then widens until they hold.
#pragma once

#include "compiler/passes/editing/reshaping.h"

namespace xcc {

// The narrowest encoding that each channel could have. Those that are lossy, and the constants of
// calls, are certain; the others depend on the ranges of what is written.
witness::Narrowing::Encodings guess_encodings(const ir::Module& module, const Options& options);

}  // namespace xcc
