// Prepares a linked program for its interrupt handlers. docs/interrupts.md says what users see.
#pragma once

#include "compiler/frontend/options.h"
#include "semantics/image/interrupts.h"

namespace xcc {

// Gives each handler a call tree of its own, and makes each access volatile that can touch what a
// handler shares. Prints the warnings, and throws InputError.
void prepare_handlers(ir::Module& program, const MemoryMap& map, const VectorNames& vectors,
                      const FrontendOptions& options);

}  // namespace xcc
