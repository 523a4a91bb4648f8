// The passes over machine code. Each is described in the file of its name in passes/.
#pragma once

#include "compiler/machine/editor.h"

namespace xcc::mir {

Rewritten peephole(const Function& fn, const Program& program, const Options& options);
Rewritten track_registers(const Function& fn, const Program& program, const Options& options);
Rewritten dead_instructions(const Function& fn, const Program& program, const Options& options);
Rewritten sink_carries(const Function& fn, const Program& program, const Options& options);
Rewritten place_arms(const Function& fn, const Program& program, const Options& options);
Rewritten tail_calls(const Function& fn, const Program& program, const Options& options);
Rewritten invert_branches(const Function& fn, const Program& program, const Options& options);
Rewritten thread_branches(const Function& fn, const Program& program, const Options& options);
Rewritten merge_tails(const Function& fn, const Program& program, const Options& options);
Rewritten pack_blocks(const Function& fn, const Program& program, const Options& options);
Rewritten shorten_jumps(const Function& fn, const Program& program, const Options& options);
Rewritten clean_labels(const Function& fn, const Program& program, const Options& options);

}  // namespace xcc::mir
