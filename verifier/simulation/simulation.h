// The engine that compares two functions. proofs-notes/simulation.md has the argument.
#pragma once

#include "verifier/prover/prover.h"
#include "verifier/simulation/pair.h"

namespace xcc::verifier {

// Proves that the target simulates the source, for all inputs and trip counts, or throws Failure.
void prove_simulation(const Sides& sides, const witness::Witness& witness, Prover& prover);

}  // namespace xcc::verifier
