// Locals share a byte only where no run can see it.
#pragma once

#include "verifier/image/placement.h"

namespace xcc::verifier {

// Throws Failure.
void check_overlay(const Reach& reach, const AddressSpace& space);

}  // namespace xcc::verifier
