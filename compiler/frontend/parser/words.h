// Groups of keywords that several rules test for.
#pragma once

#include <algorithm>
#include <string_view>

namespace xcc::c {

inline bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

inline bool is_unsupported(std::string_view word) {
  return is_among(word, {"_Atomic", "_Complex", "_Thread_local"});
}

inline bool is_placement(std::string_view word) {
  return is_among(word, {"__at", "__section", "__zeropage"});
}

}  // namespace xcc::c
