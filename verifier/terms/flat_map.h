// The table that terms, threads and paths are kept in.
#pragma once

#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

namespace xcc::verifier {

// A hash map in one array. Paths copy theirs at every fork, which a node-based map makes slow.
template <class Key, class Value, class Hash = std::hash<Key>>
class FlatMap {
 public:
  const Value* find(const Key& key) const {
    if (slots_.empty()) return nullptr;
    const Slot& slot = slots_[position(key)];
    return slot.used ? &slot.value : nullptr;
  }

  bool contains(const Key& key) const { return find(key) != nullptr; }
  size_t size() const { return count_; }

  // The reference lasts until the next insertion.
  Value& operator[](const Key& key) {
    if (2 * count_ >= slots_.size()) grow();
    Slot& slot = slots_[position(key)];
    if (!slot.used) {
      slot = {key, Value{}, true};
      ++count_;
    }
    return slot.value;
  }

 private:
  struct Slot {
    Key key{};
    Value value{};
    bool used = false;
  };

  size_t position(const Key& key) const {
    const size_t mask = slots_.size() - 1;
    size_t at = (Hash{}(key) * 0x9E3779B97F4A7C15 >> 32) & mask;
    while (slots_[at].used && !(slots_[at].key == key)) at = (at + 1) & mask;
    return at;
  }

  void grow() {
    const auto old =
        std::exchange(slots_, std::vector<Slot>(slots_.empty() ? 32 : 4 * slots_.size()));
    for (const Slot& slot : old) {
      if (slot.used) slots_[position(slot.key)] = slot;
    }
  }

  std::vector<Slot> slots_;
  size_t count_ = 0;
};

}  // namespace xcc::verifier
