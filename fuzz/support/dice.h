// Seeded choices that come out the same with every standard library.
#pragma once

#include <cstdint>
#include <iterator>
#include <random>

namespace xcc::fuzz {

// Thrown when there is nothing to pick from, so that the change in hand is given up for another.
struct NoChoice {};

class Dice {
 public:
  explicit Dice(uint64_t seed) : engine_(seed) {}

  size_t below(size_t count) {
    if (count == 0) throw NoChoice{};
    return engine_() % count;
  }
  bool one_in(size_t count) { return below(count) == 0; }

  template <class Range>
  auto& pick(Range&& range) {
    return *std::next(std::begin(range), below(std::size(range)));
  }

  template <class Range, class Test>
  auto& pick(Range& range, Test fits) {
    decltype(&*std::begin(range)) chosen = nullptr;
    size_t seen = 0;
    for (auto& item : range) {
      if (fits(item) && one_in(++seen)) chosen = &item;
    }
    if (chosen == nullptr) throw NoChoice{};
    return *chosen;
  }

  template <class List>
  void drop_one(List& list) {
    list.erase(list.begin() + below(list.size()));
  }

  // Another number, as a slip would make it: one off, or with one of its bits flipped.
  uint64_t nudge(uint64_t number, unsigned width) {
    if (one_in(2)) return one_in(2) ? number + 1 : number - 1;
    return number ^ uint64_t { 1 } << below(width);
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace xcc::fuzz
