// Proves two versions of a function alike, though no pass has said why they are.
#pragma once

#include "compiler/equivalence/pairing/rivals.h"
#include "verifier/verifier.h"

namespace xcc::equivalence {

// Tries only the witness for versions of one shape, which is quick.
verifier::Result find_plain_proof(const Rivals& rivals);

// Guesses witnesses until the checker accepts one. The result is never "refuted".
verifier::Result find_proof(const Rivals& rivals);

}  // namespace xcc::equivalence
