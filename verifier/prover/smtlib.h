// A query as SMT-LIB, for other solvers. No verdict depends on this.
#pragma once

#include "verifier/prover/solver.h"

namespace xcc::verifier {

// "unsat", "sat" or "unknown".
const char* status_of(const Answer& answer);

// A whole script in QF_BV, with the answer as its :status.
std::string to_smtlib(const Query& query, const Answer& answer);

}  // namespace xcc::verifier
