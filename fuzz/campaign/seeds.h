#pragma once

#include <cstdint>
#include <map>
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

// Takes room for each gap, and not for each seed.
class SeedSet {
 public:
  void add(SeedRange range);
  void add(const SeedSet& other);
  uint64_t first_missing_from(uint64_t seed) const;
  uint64_t count(SeedRange within = {0, UINT32_MAX}) const;
  // The last seed of each range, by its first. No two touch.
  const std::map<uint32_t, uint32_t>& ranges() const { return ranges_; }

 private:
  std::map<uint32_t, uint32_t> ranges_;
};

}  // namespace xcc::fuzz
