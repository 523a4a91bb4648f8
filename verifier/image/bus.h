// The 6502's dummy reads and double writes stay away from devices.
#pragma once

#include "verifier/image/encoding.h"

namespace xcc::verifier {

// Throws Failure.
void check_bus(const Reach& reach, const AddressSpace& space, const Encoding& encoding);

}  // namespace xcc::verifier
