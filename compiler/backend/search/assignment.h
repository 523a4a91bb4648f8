// Picks one option for each item so that the options' own costs, and the costs between the options
// of linked items, have a small sum: a partitioned Boolean quadratic problem (Scholz and Eckstein).
// The answer is the best one when the links reduce by series and parallel steps, as those of most
// structured control flow do.
#pragma once

#include <cstddef>
#include <map>
#include <vector>

namespace xcc::backend {

class Assignment {
 public:
  using Costs = std::vector<float>;

  // Items are numbered from 0 as they are added.
  void add_item(Costs costs) { items_.push_back({.costs = std::move(costs)}); }
  // `costs` has a row for each option of `a`, and a column for each option of `b`.
  void link(size_t a, size_t b, const Costs& costs);
  std::vector<size_t> solve() &&;

 private:
  struct Item {
    Costs costs;
    std::map<size_t, Costs> links;  // with a row for each of this item's options
  };

  size_t options(size_t item) const { return items_[item].costs.size(); }
  Costs costs_given(size_t item, const std::vector<size_t>& picked) const;
  void eliminate(size_t item);
  void settle(size_t item);

  std::vector<Item> items_;
};

}  // namespace xcc::backend
