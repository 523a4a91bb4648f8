// Proofs take objects to lie apart, also those that a later step removes. This shows that they can.
#pragma once

#include "semantics/image/memory_map.h"
#include "verifier/verifier.h"

namespace xcc::verifier {

// Throws Failure unless each object has room of its own in the layout's memory. `addresses` has
// those that the program can learn. Any other object may be thought to lie anywhere.
void check_room(const Extents& objects, const std::map<SymbolId, uint16_t>& addresses,
                const MemoryMap& map);

}  // namespace xcc::verifier
