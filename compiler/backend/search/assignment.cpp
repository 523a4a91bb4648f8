#include "compiler/backend/search/assignment.h"

#include <algorithm>
#include <limits>
#include <set>

namespace xcc::backend {

static constexpr float kNever = std::numeric_limits<float>::infinity();

static size_t cheapest(const Assignment::Costs& costs) {
  return static_cast<size_t>(std::ranges::min_element(costs) - costs.begin());
}

void Assignment::link(size_t a, size_t b, const Costs& costs) {
  const size_t rows = options(a), columns = options(b);
  if (a == b) {
    for (size_t i = 0; i < rows; ++i) items_[a].costs[i] += costs[i * columns + i];
    return;
  }
  Costs &forward = items_[a].links[b], &backward = items_[b].links[a];
  forward.resize(costs.size());
  backward.resize(costs.size());
  for (size_t i = 0; i < rows; ++i) {
    for (size_t j = 0; j < columns; ++j) {
      backward[j * rows + i] = forward[i * columns + j] += costs[i * columns + j];
    }
  }
}

Assignment::Costs Assignment::costs_given(size_t item, const std::vector<size_t>& picked) const {
  Costs costs = items_[item].costs;
  for (const auto& [other, link] : items_[item].links) {
    for (size_t i = 0; i < costs.size(); ++i) costs[i] += link[i * options(other) + picked[other]];
  }
  return costs;
}

// Passes the costs of an item with at most two links on to its neighbours.
void Assignment::eliminate(size_t item) {
  const auto& [own, links] = items_[item];
  if (links.empty()) return;
  const auto& [a, to_a] = *links.begin();
  const auto& [b, to_b] = *links.rbegin();
  const size_t rows = options(a), columns = a == b ? 1 : options(b);
  Costs best(rows * columns, kNever);
  for (size_t k = 0; k < own.size(); ++k) {
    for (size_t i = 0; i < rows; ++i) {
      const float base = own[k] + to_a[k * rows + i];
      if (a == b) {
        best[i] = std::min(best[i], base);
        continue;
      }
      for (size_t j = 0; j < columns; ++j) {
        best[i * columns + j] = std::min(best[i * columns + j], base + to_b[k * columns + j]);
      }
    }
  }
  items_[a].links.erase(item);
  items_[b].links.erase(item);
  if (a != b) return link(a, b, best);
  for (size_t i = 0; i < rows; ++i) items_[a].costs[i] += best[i];
}

// Guesses an item's option from what its neighbours would make of each.
void Assignment::settle(size_t item) {
  auto& [own, links] = items_[item];
  for (const auto& [other, link] : links) {
    const Costs& theirs = items_[other].costs;
    for (size_t k = 0; k < own.size(); ++k) {
      float best = kNever;
      for (size_t i = 0; i < theirs.size(); ++i) {
        best = std::min(best, theirs[i] + link[k * theirs.size() + i]);
      }
      own[k] += best;
    }
  }
  const size_t picked = cheapest(own);
  for (const auto& [other, link] : links) {
    Costs& theirs = items_[other].costs;
    for (size_t i = 0; i < theirs.size(); ++i) theirs[i] += link[picked * theirs.size() + i];
    items_[other].links.erase(item);
  }
  links.clear();
}

std::vector<size_t> Assignment::solve() && {
  std::set<std::pair<size_t, size_t>> by_degree;
  for (size_t item = 0; item < items_.size(); ++item) {
    by_degree.emplace(items_[item].links.size(), item);
  }
  std::vector<size_t> removed;
  while (!by_degree.empty()) {
    const bool is_exact = by_degree.begin()->first <= 2;
    const size_t item =
        by_degree.extract(is_exact ? by_degree.begin() : std::prev(by_degree.end())).value().second;
    std::vector<size_t> neighbours;
    for (const auto& [other, link] : items_[item].links) {
      neighbours.push_back(other);
      by_degree.erase({items_[other].links.size(), other});
    }
    is_exact ? eliminate(item) : settle(item);
    for (const size_t other : neighbours) by_degree.emplace(items_[other].links.size(), other);
    removed.push_back(item);
  }
  std::vector<size_t> picked(items_.size());
  for (auto item = removed.rbegin(); item != removed.rend(); ++item) {
    picked[*item] = cheapest(costs_given(*item, picked));
  }
  return picked;
}

}  // namespace xcc::backend
