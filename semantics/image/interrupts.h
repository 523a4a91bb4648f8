// How each machine enters and leaves an interrupt handler.
#pragma once

#include <map>
#include <optional>

#include "semantics/image/memory_map.h"
#include "semantics/ir/ir.h"

namespace xcc {

struct HandlerConvention {
  uint32_t pushed = 3;  // bytes on the stack at the entry, which start with the address and P
  // Where the system, which has also pushed A, X and Y, goes on. Without it a handler ends in RTI.
  std::optional<uint16_t> system_exit;
};

constexpr HandlerConvention convention_of(ir::Function::Kind kind, Format format) {
  constexpr uint16_t kAtariExitVbv = 0xE462, kKernalIrq = 0xEA31;
  if (kind != ir::Function::Kind::vbi || is_rom(format)) return {};
  return {6, format == Format::xex ? kAtariExitVbv : kKernalIrq};
}

// The hardware stack that each handler needs, without going round a cycle of calls.
using HandlerStacks = std::map<SymbolId, uint32_t>;

// The names of the handlers that a ROM's vectors lead to, if the program has them.
struct VectorNames {
  std::string nmi, irq;
};

}  // namespace xcc
