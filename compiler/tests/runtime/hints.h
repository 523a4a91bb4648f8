// The loop invariants and lemmas of compiler/runtime/asm. None of it is trusted.
#pragma once

#include <string>
#include <vector>

#include "verifier/runtime/routine_proof.h"

namespace xcc {

// Each routine of compiler/runtime/asm that a program can ask for.
std::vector<std::string> routine_names();

verifier::RoutineHints hints_for(const mir::Program& program, SymbolId routine);

}  // namespace xcc
