// The objects that two threads touch, where one of them writes.
#pragma once

#include "compiler/frontend/interrupts/threads.h"
#include "compiler/frontend/source/warnings.h"

namespace xcc::c {

struct Hazard {
  Warning kind;
  SourceLine line;
  std::string text;
};

// Makes every access that can touch one volatile, so that no pass moves, drops or adds any. SEI
// does not hold off the handlers in `unmaskable`. Gives at most one hazard of a kind for an object.
std::vector<Hazard> protect_shared(ir::Module& program, const MemoryMap& map,
                                   const std::vector<Thread>& threads, const Symbols& unmaskable);

}  // namespace xcc::c
