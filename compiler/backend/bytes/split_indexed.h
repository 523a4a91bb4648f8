// What split-indexed and split-bytes must agree on.
#pragma once

#include "compiler/analysis/ranges.h"

namespace xcc::backend {

// Whether the index of an access, plus the offset of its last byte, is always a byte.
bool offset_fits_index(const Ranges& ranges, const ir::Function& fn, ir::ValueId access,
                       ir::BlockId block);

}  // namespace xcc::backend
