// Rough sizes of IR, in 6502 instructions.
#pragma once

#include "semantics/ir/ir.h"

namespace xcc {

unsigned estimated_size(const ir::Function& fn, const ir::Inst& inst);
unsigned estimated_size(const ir::Function& fn, ir::BlockId block);
unsigned estimated_size(const ir::Function& fn);

}  // namespace xcc
