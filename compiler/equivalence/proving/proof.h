// Proves two versions of a function alike, though no pass has said why they are.
#pragma once

#include "compiler/equivalence/pairing/rivals.h"
#include "verifier/verifier.h"

namespace xcc::equivalence {

// Guesses witnesses until the checker accepts one. The result is never "refuted".
verifier::Result find_proof(const Rivals& rivals);

}  // namespace xcc::equivalence
