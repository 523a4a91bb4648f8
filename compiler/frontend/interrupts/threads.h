// The main program and each interrupt handler are threads. These find and separate their code.
#pragma once

#include "compiler/frontend/interrupts/pointees.h"

namespace xcc::c {

struct Thread {
  SymbolId root;      // the entry or a handler
  Symbols functions;  // all that can run in it
};

// Copies whatever a handler calls that another thread calls too. The main program comes first.
std::vector<Thread> separate_threads(ir::Module& program, const MemoryMap& map);

}  // namespace xcc::c
