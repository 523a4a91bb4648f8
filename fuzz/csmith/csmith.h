// Random C programs from Csmith, sized for the 6502.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace xcc::fuzz {

// The program of a seed, as one file that needs only the standard headers, or nothing if Csmith
// itself fails on that seed. The seed also picks Csmith's options.
std::optional<std::string> generate_with_csmith(uint64_t seed);

}  // namespace xcc::fuzz
