#include "compiler/frontend/source/spelling.h"

#include <algorithm>

namespace xcc::c {

constexpr size_t kMaxSlips = 2;

// How many letters must be added, dropped, changed or swapped; or else one more than `most`.
static size_t slips_between(std::string_view a, std::string_view b, size_t most) {
  const size_t same = std::ranges::mismatch(a, b).in1 - a.begin();
  a.remove_prefix(same);
  b.remove_prefix(same);
  if (a.empty() || b.empty()) return std::min(a.size() + b.size(), most + 1);
  if (most == 0) return 1;
  const auto skipping = [&](size_t of_a, size_t of_b) {
    return slips_between(a.substr(of_a), b.substr(of_b), most - 1);
  };
  const bool is_swap = a.size() > 1 && b.size() > 1 && a[0] == b[1] && a[1] == b[0];
  return 1 + std::min(
                 {skipping(1, 0), skipping(0, 1), skipping(1, 1), is_swap ? skipping(2, 2) : most});
}

void suggest(std::string_view written, const std::vector<std::string_view>& known,
             Diagnostics& diagnostics) {
  const size_t most = std::min(written.size() / 3, kMaxSlips);
  std::pair<size_t, std::string_view> best{most + 1, {}};
  for (const std::string_view name : known) {
    if (name != written) best = std::min(best, {slips_between(written, name, most), name});
  }
  if (best.first <= most) diagnostics.note(fmt::format("did you mean '{}'?", best.second));
}

}  // namespace xcc::c
