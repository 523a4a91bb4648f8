// Looks for inputs that random runs would miss.
#pragma once

#include "compiler/equivalence/running/inputs.h"

namespace xcc::equivalence {

// Asks Z3 for inputs on which the versions differ within a few trips of each loop. They are only a
// suggestion until a run has confirmed them, and finding none proves nothing.
std::optional<Inputs> search_for_inputs(const Rivals& rivals, unsigned trips);

}  // namespace xcc::equivalence
