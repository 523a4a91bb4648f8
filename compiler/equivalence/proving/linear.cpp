// Gaussian elimination. Only odd numbers have inverses here, so each pivot is the entry with the
// fewest factors of two, which divides all the others.
#include "compiler/equivalence/proving/linear.h"

#include <algorithm>
#include <bit>

#include "semantics/domain/bits.h"

namespace xcc::equivalence {

static uint64_t inverse_of(uint64_t odd) {
  uint64_t inverse = odd;  // Newton's method doubles the bits that are right
  while (odd * inverse != 1) inverse *= 2 - odd * inverse;
  return inverse;
}

std::optional<std::vector<uint64_t>> solve_linear(std::vector<Column> columns, Column wanted,
                                                  unsigned width) {
  const size_t count = columns.size(), rows = wanted.size();
  const uint64_t mask = low_mask(width);
  // Below its rows, each column says what multiple of the original columns it is.
  columns.push_back(std::move(wanted));
  for (size_t i = 0; i <= count; ++i) {
    columns[i].resize(rows + count);
    if (i < count) columns[i][rows + i] = 1;
  }
  std::vector<bool> is_used(count + 1);
  for (unsigned twos = 0; twos < width; ++twos) {
    for (size_t i = 0; i < count; ++i) {
      const Column& pivot = columns[i];
      size_t row = is_used[i] ? rows : 0;
      while (row < rows && (pivot[row] >> twos & 1) == 0) ++row;
      if (row == rows) continue;
      is_used[i] = true;
      const uint64_t inverse = inverse_of(pivot[row] >> twos);
      for (size_t j = 0; j <= count; ++j) {
        const uint64_t factor = as_signed((columns[j][row] >> twos) * inverse, width - twos);
        for (size_t k = 0; !is_used[j] && factor != 0 && k < pivot.size(); ++k)
          columns[j][k] = (columns[j][k] - factor * pivot[k]) & mask;
      }
    }
  }
  const Column& rest = columns.back();
  if (std::any_of(rest.begin(), rest.begin() + rows, [&](uint64_t x) { return (x & mask) != 0; }))
    return std::nullopt;
  std::vector<uint64_t> factors(count);
  for (size_t i = 0; i < count; ++i) factors[i] = -rest[rows + i] & mask;
  return factors;
}

}  // namespace xcc::equivalence
