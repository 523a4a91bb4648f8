// The rules that every function obeys: types, SSA dominance, and the privacy of objects.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "semantics/ir/cfg.h"

namespace xcc::ir {

// For each pointer value, the one object that it always points into, if the text alone shows it.
IdVector<ValueId, SymbolId> pointer_objects(const Function& fn, const Cfg& cfg);

// The objects whose pointers get away: they are stored, passed, returned, named by assembly, or
// merged with other pointers. These must be exposed. An object can be listed more than once.
std::vector<SymbolId> escaping_objects(const Function& fn, const Cfg& cfg,
                                       const IdVector<ValueId, SymbolId>& objects);

// Those, and the objects whose addresses the function can learn: as numbers, or from the result
// of a comparison. It cannot make a wild pointer to any other.
std::vector<SymbolId> revealed_objects(const Function& fn, const Cfg& cfg,
                                       const IdVector<ValueId, SymbolId>& objects);

// Whether a pure operation takes operands of these types.
bool is_well_typed(const Inst& inst, std::span<const Type> operands);

// The first broken rule, if any. `fn` need not be the body that the module holds.
std::optional<std::string> find_fault(const Module& module, const Function& fn);
std::optional<std::string> find_fault(const Module& module);

}  // namespace xcc::ir
