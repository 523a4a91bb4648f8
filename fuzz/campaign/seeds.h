// Ranges of seeds, as users write them.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace xcc::fuzz {

// Csmith's seeds have 32 bits. Both ends are included.
struct SeedRange {
  uint32_t first = 1;
  uint32_t last = UINT32_MAX;
};

// From "A..B", or from "A" alone. Throws UsageError.
SeedRange parse_seed_range(std::string_view text);

// For "I/N", the Ith of N equal parts, from 1. Nothing if that part is empty. Throws UsageError.
std::optional<SeedRange> shard_of(SeedRange seeds, std::string_view text);

}  // namespace xcc::fuzz
