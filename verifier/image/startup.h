// The code from the start address to the call of the entry function, and from there to the exit
// and, if the file holds what follows that, on to the end.
#pragma once

#include <optional>

#include "verifier/image/placement.h"

namespace xcc::verifier {

// Gives S just before that call, unless it is still the loader's. Throws Failure.
std::optional<uint8_t> check_startup(const Reach& reach, AddressSpace& space);

}  // namespace xcc::verifier
