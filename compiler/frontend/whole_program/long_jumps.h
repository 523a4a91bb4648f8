// `setjmp` and `longjmp`.
#pragma once

#include "semantics/ir/ir.h"

namespace xcc::c {

// Makes setjmp and longjmp ordinary control flow, which the passes and the proofs understand.
//
// The library's longjmp only notes which setjmp to go to, and returns. Each call that can reach it
// is now followed by a test of that note, which resumes at the setjmp or returns in its turn.
void lower_long_jumps(ir::Module& program);

}  // namespace xcc::c
