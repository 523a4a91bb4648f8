// The step of a local search over orders.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace xcc {

// Puts the items from `first` up to `end` before the one at `place`, which lies outside them.
inline void move_run(std::vector<size_t>& order, size_t first, size_t end, size_t place) {
  const auto at = [&](size_t i) { return order.begin() + static_cast<ptrdiff_t>(i); };
  if (place < first) {
    std::rotate(at(place), at(first), at(end));
  } else {
    std::rotate(at(first), at(end), at(place));
  }
}

}  // namespace xcc
