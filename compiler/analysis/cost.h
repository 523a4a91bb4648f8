// Rough sizes of IR, in 6502 instructions, and rough times.
#pragma once

#include "semantics/ir/ir.h"

namespace xcc {

unsigned estimated_size(const ir::Function& fn, const ir::Inst& inst);
unsigned estimated_size(const ir::Function& fn, ir::BlockId block);
unsigned estimated_size(const ir::Function& fn);

// Of a pure operation, once strength reduction has done its best.
unsigned estimated_cycles(const ir::Function& fn, const ir::Inst& inst);

}  // namespace xcc
