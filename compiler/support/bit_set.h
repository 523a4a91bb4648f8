// Sets of small numbers.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

namespace xcc {

// It grows as numbers are added.
class BitSet {
 public:
  bool contains(size_t bit) const { return (word(bit / kWordBits) & mask(bit)) != 0; }

  void add(size_t first, size_t count = 1) {
    words_.resize(std::max(words_.size(), (first + count + kWordBits - 1) / kWordBits));
    for (size_t bit = first; bit < first + count; ++bit) words_[bit / kWordBits] |= mask(bit);
  }

  void remove(size_t bit) {
    if (contains(bit)) words_[bit / kWordBits] &= ~mask(bit);
  }

  // Gives whether the set grew.
  bool add_all(const BitSet& other) {
    words_.resize(std::max(words_.size(), other.words_.size()));
    uint64_t added = 0;
    for (size_t i = 0; i < other.words_.size(); ++i) {
      added |= other.words_[i] & ~words_[i];
      words_[i] |= other.words_[i];
    }
    return added != 0;
  }

  // The start of the first run of `count` numbers that are not in the set.
  size_t first_gap(size_t count) const {
    size_t start = 0;
    for (size_t bit = 0; bit < start + count && bit < words_.size() * kWordBits; ++bit) {
      if (words_[bit / kWordBits] == UINT64_MAX) bit |= kWordBits - 1;
      if (contains(bit)) start = bit + 1;
    }
    return start;
  }

  template <class Visit>
  void for_each(Visit visit) const {
    for (size_t i = 0; i < words_.size(); ++i) {
      for (uint64_t rest = words_[i]; rest != 0; rest &= rest - 1)
        visit(i * kWordBits + std::countr_zero(rest));
    }
  }

 private:
  static constexpr size_t kWordBits = 64;
  static uint64_t mask(size_t bit) { return uint64_t{1} << (bit % kWordBits); }
  uint64_t word(size_t index) const { return index < words_.size() ? words_[index] : 0; }

  std::vector<uint64_t> words_;
};

}  // namespace xcc
