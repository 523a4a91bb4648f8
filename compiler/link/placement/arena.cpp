#include "compiler/link/placement/arena.h"

#include <algorithm>
#include <array>

namespace xcc::linker {
namespace {

// In cycles. A gap is not stored in the file, but it takes a header there, and address space.
constexpr double kCostOfGap = 8, kCostOfGapByte = 1.0 / 32;
constexpr double kForbidden = 1e100;

// The cost of starting at each position in a page.
std::array<double, kPage> costs_of(const Piece& piece, bool is_tight) {
  std::array<double, kPage> costs{};
  for (const Span& span : piece.spans) {
    if (is_tight && !span.is_required) continue;
    // The span crosses a page when one starts at any of its bytes but the first.
    for (int64_t border = span.first + 1; border <= std::min(span.last, span.first + kPage);
         ++border)
      costs[-border & (kPage - 1)] += span.is_required ? kForbidden : span.cost;
  }
  return costs;
}

}  // namespace

bool Arena::can_read_io(const Piece& piece, uint64_t address) const {
  return piece.is_indexed && address >= kPage && address < kAddressSpace &&
         piece.size < kAddressSpace &&
         target_.touches_io(address - kPage, address - kPage + piece.size - 1);
}

std::optional<uint64_t> Arena::place(const Piece& piece, uint64_t limit) {
  if (gaps_.empty() && end_ + piece.size > limit) return std::nullopt;
  const auto costs = costs_of(piece, is_tight_);
  const uint64_t first_gap = (piece.alignment - end_ % piece.alignment) % piece.alignment;
  uint64_t best = end_ + first_gap;
  double best_cost = 2 * kForbidden;
  for (uint64_t gap = first_gap; gap < 2 * kPage && best_cost > kCostOfGap;
       gap += piece.alignment) {
    const double cost =
        costs[(end_ + gap) % kPage] + (gap == 0 ? 0 : kCostOfGap + gap * kCostOfGapByte);
    if (cost >= best_cost || can_read_io(piece, end_ + gap)) continue;
    best = end_ + gap;
    best_cost = cost;
  }
  for (Gap& gap : gaps_) {
    if (gap.size < piece.size || gap.start % piece.alignment != 0 ||
        costs[gap.start % kPage] > best_cost || can_read_io(piece, gap.start))
      continue;
    gap.size -= piece.size;
    gap.start += piece.size;
    return gap.start - piece.size;
  }
  if (best + piece.size > limit) return std::nullopt;
  if (best > end_ && best < kAddressSpace) gaps_.push_back({end_, best - end_});
  end_ = best + piece.size;
  return best;
}

}  // namespace xcc::linker
