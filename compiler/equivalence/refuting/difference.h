// Shows that two versions differ, by running them.
#pragma once

#include "compiler/equivalence/running/inputs.h"

namespace xcc::equivalence {

// Runs both versions. If the first is defined and the second departs from it, gives the inputs and
// the first event that differs, in the terms of the source. Adds the steps taken to `work`.
std::optional<std::string> find_difference(const Rivals& rivals, Inputs& inputs, size_t& work);

}  // namespace xcc::equivalence
