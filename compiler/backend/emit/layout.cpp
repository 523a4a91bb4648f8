// Joins pieces into chains along the edges that gain most (Pettis and Hansen), then places each
// chain after the code that leads to it most often.
#include "compiler/backend/emit/layout.h"

#include <algorithm>
#include <numeric>
#include <queue>

namespace xcc::backend {
namespace {

constexpr size_t kNone = SIZE_MAX;

struct Link {
  float gain;
  size_t from, to;
};

// Falling through saves a JMP three cycles, and a branch one. A branch that closes a loop is left
// to be taken, or else some other edge of the loop would need a JMP.
std::vector<Link> links_of(const std::vector<Piece>& pieces) {
  std::vector<Link> links;
  for (size_t from = 0; from < pieces.size(); ++from) {
    const bool is_jump = pieces[from].exits.size() == 1;
    for (const auto& [to, frequency] : pieces[from].exits) {
      const bool goes_back = pieces[to].rank <= pieces[from].rank;
      // A jump back only gains if the header ends in a branch that can take its place.
      if (goes_back && (!is_jump || pieces[to].exits.size() != 2)) continue;
      links.push_back({frequency * (is_jump ? 3.0F : 1.0F), from, to});
    }
  }
  std::ranges::stable_sort(links, std::greater{}, &Link::gain);
  return links;
}

}  // namespace

std::vector<size_t> lay_out(const std::vector<Piece>& pieces) {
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
  std::priority_queue<std::tuple<float, size_t, size_t>> waiting;  // ties go to the latest
  for (waiting.emplace(0, 0, 0); !waiting.empty();) {
    size_t piece = std::get<2>(waiting.top());
    waiting.pop();
    if (is_placed[piece]) continue;
    while (previous[piece] != kNone) piece = previous[piece];
    for (; piece != kNone; piece = next[piece]) {
      is_placed[piece] = true;
      order.push_back(piece);
      for (const auto& [to, frequency] : pieces[piece].exits)
        waiting.emplace(frequency, order.size(), to);
      for (const size_t to : pieces[piece].table) {
        waiting.emplace(static_cast<float>(pieces[to].last.frequency), order.size(), to);
      }
    }
  }
  return order;
}

}  // namespace xcc::backend
