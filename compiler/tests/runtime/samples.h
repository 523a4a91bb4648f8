// Runs an arithmetic routine on the simulator, against the host's arithmetic.
#pragma once

#include "compiler/link/routines/runtime.h"

namespace xcc {

// Uses the program's own copy of the routine for the job, if it has one.
std::optional<std::string> find_wrong_sample(mir::Program program, const Arithmetic& job);

}  // namespace xcc
