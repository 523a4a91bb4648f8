// The code that runs before and after the entry function. It does only what the program needs.
#pragma once

#include <optional>

#include "compiler/link/target.h"
#include "semantics/mir/mir.h"

namespace xcc::linker {

// Memory that the startup code copies or, with nothing to copy from, clears.
struct Fill {
  mir::Operand to;
  std::optional<mir::Operand> from;
  int32_t size = 0;
};

struct StartupNeeds {
  SymbolId scratch;
  SymbolId kept;  // on the C64, holds what BASIC needs back
  std::vector<Fill> fills;
  std::optional<uint32_t> stack_bytes;
};

uint32_t kept_bytes(const StartupNeeds& needs, const Target& target);

mir::Function make_startup(SymbolId symbol, const mir::Function& entry, const StartupNeeds& needs,
                           const Target& target);

// Where the exit vector leads if the file holds it: back to BASIC, or round an endless loop.
mir::Function make_way_out(SymbolId symbol, const StartupNeeds& needs, const Target& target);

}  // namespace xcc::linker
