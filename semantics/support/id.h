// Typed indices, and the tables that they index.
#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

namespace xcc {

// An index into one kind of table. The default value names nothing, and is false.
template <class Tag>
struct Id {
  static constexpr uint32_t kNone = UINT32_MAX;
  uint32_t index = kNone;

  constexpr Id() = default;
  constexpr explicit Id(size_t position) : index(static_cast<uint32_t>(position)) {}
  constexpr explicit operator bool() const { return index != kNone; }
  constexpr auto operator<=>(const Id&) const = default;
};

// The ids from 0 up to a count, for range-for.
template <class I>
struct IdRange {
  struct Iterator {
    size_t position;
    I operator*() const { return I(position); }
    void operator++() { ++position; }
    bool operator==(const Iterator&) const = default;
  };
  size_t count;
  Iterator begin() const { return {0}; }
  Iterator end() const { return {count}; }
};

// A vector that only one kind of id can index.
template <class I, class T>
class IdVector : public std::vector<T> {
  using Base = std::vector<T>;

 public:
  using Base::Base;
  decltype(auto) operator[](I id) { return Base::operator[](id.index); }
  decltype(auto) operator[](I id) const { return Base::operator[](id.index); }
  bool contains(I id) const { return id.index < this->size(); }
  IdRange<I> ids() const { return {this->size()}; }
  I add(T item) {
    this->push_back(std::move(item));
    return I(this->size() - 1);
  }
};

}  // namespace xcc

template <class Tag>
struct std::hash<xcc::Id<Tag>> {
  size_t operator()(xcc::Id<Tag> id) const noexcept { return id.index; }
};
