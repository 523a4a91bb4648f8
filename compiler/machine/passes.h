// The passes over machine code. Each is described in the file of its name.
#pragma once

#include "compiler/machine/editor.h"

namespace xcc::mir {

Rewritten peephole(const Function& fn, const Program& program);
Rewritten track_registers(const Function& fn, const Program& program);
Rewritten dead_instructions(const Function& fn, const Program& program);
Rewritten sink_carries(const Function& fn, const Program& program);
Rewritten place_arms(const Function& fn, const Program& program);
Rewritten tail_calls(const Function& fn, const Program& program);
Rewritten invert_branches(const Function& fn, const Program& program);
Rewritten thread_branches(const Function& fn, const Program& program);
Rewritten clean_labels(const Function& fn, const Program& program);

}  // namespace xcc::mir
