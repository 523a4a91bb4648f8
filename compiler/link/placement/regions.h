// Gives each unit an address in its region, around those whose address is fixed.
#pragma once

#include "compiler/link/layout.h"
#include "compiler/link/placement/units.h"

namespace xcc::linker {

// Fills in the layout's `addresses`, `loaded` and `spare_data_bytes`. Throws InputError for fixed
// units that overlap, and DoesNotFit.
void place_units(const std::vector<Unit>& units, const mir::Program& program, const Target& target,
                 bool is_tight, Layout& layout);

}  // namespace xcc::linker
