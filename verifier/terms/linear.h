// Terms read as sums of multiples, which settles in no time what costs a SAT solver most: sums in
// another order, products by constants as shifts, and words as chains of bytes with carries.
#pragma once

#include "verifier/terms/terms.h"

namespace xcc::verifier {

// True only if the two are always equal.
bool are_equal_as_sums(Terms& terms, Term a, Term b);

// One bit that says `a == b`, without the summands and the odd factor that the two have in common.
Term equal_after_cancelling(Terms& terms, Term a, Term b);

// A term as `rest + constant`, with the summands of `rest` in one fixed order.
struct Displaced {
  Term rest;
  uint64_t constant = 0;
};
Displaced split_off_constant(Terms& terms, Term sum);

}  // namespace xcc::verifier
