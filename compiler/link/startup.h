// The code that runs before and after the entry function. It does only what the program needs.
#pragma once

#include <optional>

#include "compiler/link/target.h"
#include "semantics/mir/mir.h"

namespace xcc::linker {

// Up to this many bytes, loading zeros is shorter than the code that would clear them.
inline constexpr uint32_t kMostLoadedZeros = 10;

struct StartupNeeds {
  SymbolId symbol, scratch, zeroed;
  uint32_t zeroed_bytes = 0;
  std::optional<uint32_t> stack_bytes;
};

mir::Function make_startup(const mir::Function& entry, const StartupNeeds& needs,
                           const Target& target);

}  // namespace xcc::linker
