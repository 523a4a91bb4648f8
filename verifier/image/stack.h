// The hardware stack stays within its bounds, and each return finds its address there.
#pragma once

#include <optional>

#include "verifier/image/handlers.h"

namespace xcc::verifier {

// `first_s` is S before the call of the entry function, if it is known. Throws Failure.
void check_stack(const Reach& reach, const MemoryMap& map, const Encoding& encoding,
                 std::optional<uint8_t> first_s, const std::vector<Handler>& handlers);

}  // namespace xcc::verifier
