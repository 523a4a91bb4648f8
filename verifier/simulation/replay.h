// Turns a proof that failed into a refutation, where it can.
#pragma once

#include <optional>
#include <string>

#include "verifier/prover/prover.h"
#include "verifier/simulation/pair.h"

namespace xcc::verifier {

// After a proof has failed, looks for inputs on which the two sides differ when they run from their
// entries, and describes that run. It uses no witness. Finding none says nothing.
std::optional<std::string> find_counterexample(const Sides& sides, const Suspect& suspect);

}  // namespace xcc::verifier
