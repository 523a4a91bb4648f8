// Unoptimised code keeps its variables in memory. This finds them.
#pragma once

#include <set>

#include "semantics/ir/cfg.h"

namespace xcc::equivalence {

// Bytes of an object that are loaded or stored by their constant address.
struct Slot {
  SymbolId object;
  uint16_t offset = 0;
  ir::Type type;
  auto operator<=>(const Slot&) const = default;
};

// None unless this is an ordinary access, plainly inside an object.
std::optional<Slot> slot_of(const SymbolTable& symbols, const ir::Function& fn,
                            const ir::Inst& inst);

// For each block, the slots of locals that may be loaded before they are stored.
IdVector<ir::BlockId, std::set<Slot>> live_slots(const SymbolTable& symbols,
                                                 const ir::Function& fn);

// The locals that are more than plain variables: they are used other than through slots, or may be
// read before they are set.
std::set<SymbolId> intricate_locals(const SymbolTable& symbols, const ir::Function& fn);

// As the source has it, without the function's name or "static." in front.
std::string_view short_name(const Symbol& symbol);

}  // namespace xcc::equivalence
