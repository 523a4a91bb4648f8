// Solves linear equations over integers that wrap.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace xcc::equivalence {

using Column = std::vector<uint64_t>;

// Factors by which the columns sum to `wanted` in every row, modulo 2 to the `width`. Earlier
// columns are preferred, and factors near zero.
std::optional<std::vector<uint64_t>> solve_linear(std::vector<Column> columns, Column wanted,
                                                  unsigned width);

}  // namespace xcc::equivalence
