// Joins pieces into chains along the edges that gain most (Pettis and Hansen). The chains keep the
// order of the control flow, so that branches stay short.
#include "compiler/backend/emit/pieces.h"

#include <algorithm>
#include <numeric>
#include <set>

namespace xcc::backend {
namespace {

constexpr size_t kNone = SIZE_MAX;
// An arm that is moved out of line saves under a cycle, and may end up out of a branch's reach.
constexpr float kNeighbourBias = 2.5F;

struct Link {
  float gain;
  size_t from, to;
};

// Falling through saves a JMP three cycles, and a branch one. A branch that closes a loop is left
// to be taken, or else some other edge of the loop would need a JMP.
std::vector<Link> links_of(const std::vector<Piece>& pieces) {
  std::vector<size_t> by_rank(pieces.size()), position(pieces.size());
  std::iota(by_rank.begin(), by_rank.end(), 0);
  std::erase_if(by_rank, [&](size_t piece) { return piece != 0 && pieces[piece].rank == 0; });
  std::ranges::stable_sort(by_rank, {}, [&](size_t piece) { return pieces[piece].rank; });
  for (size_t i = 0; i < by_rank.size(); ++i) position[by_rank[i]] = i;
  std::vector<Link> links;
  for (size_t from = 0; from < pieces.size(); ++from) {
    const bool is_jump = pieces[from].exits.size() == 1;
    for (const auto& [to, frequency] : pieces[from].exits) {
      const bool goes_back = pieces[to].rank <= pieces[from].rank;
      // A jump back only gains if the header ends in a branch that can take its place.
      if (goes_back && (!is_jump || pieces[to].exits.size() != 2)) continue;
      const float bias = position[to] == position[from] + 1 ? kNeighbourBias : 1;
      links.push_back({frequency * bias * (is_jump ? 3.0F : 1.0F), from, to});
    }
  }
  std::ranges::stable_sort(links, std::greater{}, &Link::gain);
  return links;
}

}  // namespace

std::vector<size_t> chain_pieces(const std::vector<Piece>& pieces) {
  std::vector<size_t> next(pieces.size(), kNone), previous = next;
  std::vector<size_t> other_end(pieces.size());  // of the chain, for its first and last pieces
  std::iota(other_end.begin(), other_end.end(), 0);
  for (const auto& [gain, from, to] : links_of(pieces)) {
    if (next[from] != kNone || previous[to] != kNone || other_end[from] == to) continue;
    next[from] = to;
    previous[to] = from;
    const size_t first = other_end[from], last = other_end[to];
    other_end[first] = last;
    other_end[last] = first;
  }

  std::vector<size_t> order;
  std::vector<bool> is_placed(pieces.size());
  std::set<std::pair<size_t, size_t>> waiting{{0, 0}};  // by rank
  while (!waiting.empty()) {
    size_t piece = waiting.extract(waiting.begin()).value().second;
    if (is_placed[piece]) continue;
    while (previous[piece] != kNone) piece = previous[piece];
    for (; piece != kNone; piece = next[piece]) {
      is_placed[piece] = true;
      order.push_back(piece);
      for (const auto& [to, frequency] : pieces[piece].exits) waiting.emplace(pieces[to].rank, to);
      for (const size_t to : pieces[piece].table) waiting.emplace(pieces[to].rank, to);
    }
  }
  return order;
}

}  // namespace xcc::backend
