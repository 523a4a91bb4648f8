// What a solver is told of the terms that it may not look into.
#pragma once

#include <span>
#include <vector>

#include "verifier/terms/terms.h"

namespace xcc::verifier {

// Multiplies and divides that a SAT solver should not look into.
bool is_hard(const Terms& terms, Term term);

// What is always true of these terms, for a query that treats them as free variables: objects do
// not overlap, a lookup or a hard operation gives equal results for equal operands, at any width,
// and quotients and remainders are bounded.
// Those that are `opened` are in the query as they are, and need axioms only to meet the others.
std::vector<Term> axioms_about(Terms& terms, std::span<const Term> leaves,
                               std::span<const Term> opened = {});

}  // namespace xcc::verifier
