#include "fuzz/campaign/seeds.h"

#include <fmt/core.h>

#include <charconv>

#include "semantics/support/error.h"

namespace xcc::fuzz {

static std::optional<uint32_t> number_in(std::string_view digits) {
  uint32_t value = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
  return error == std::errc{} && end == digits.end() ? std::optional(value) : std::nullopt;
}

SeedRange parse_seed_range(std::string_view text) {
  const size_t dots = text.find("..");
  const auto first = number_in(text.substr(0, dots));
  const auto last = dots == text.npos ? first : number_in(text.substr(dots + 2));
  if (!first || !last) {
    throw UsageError(fmt::format(
        "'{}' is not a range of seeds: write A..B, with numbers from 0 to {}", text, UINT32_MAX));
  }
  if (*first > *last) throw UsageError(fmt::format("the range of seeds '{}' runs backwards", text));
  return {*first, *last};
}

std::optional<SeedRange> shard_of(SeedRange seeds, std::string_view text) {
  const size_t slash = text.find('/');
  const uint64_t part = number_in(text.substr(0, slash)).value_or(0);
  const uint64_t parts = slash == text.npos ? 0 : number_in(text.substr(slash + 1)).value_or(0);
  if (part == 0 || part > parts)
    throw UsageError(fmt::format("'{}' is not a shard: write I/N, with I from 1 to N", text));
  const uint64_t count = uint64_t{seeds.last} - seeds.first + 1;
  const uint64_t begin = count * (part - 1) / parts, end = count * part / parts;
  if (begin == end) return std::nullopt;
  return SeedRange{static_cast<uint32_t>(seeds.first + begin),
                   static_cast<uint32_t>(seeds.first + end - 1)};
}

}  // namespace xcc::fuzz
