// Shrinks a query before it is decided.
#pragma once

#include "verifier/prover/query.h"

namespace xcc::verifier {

// A query that has a solution if this one has, and is kinder to a SAT solver. A variable that an
// assertion defines is replaced, what two sides of an equality share is cancelled, and assertions
// that have no bearing on the first are dropped. Its variables keep their origins.
Query simplify(const Query& query);

}  // namespace xcc::verifier
