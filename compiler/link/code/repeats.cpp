#include "compiler/link/code/repeats.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <queue>

namespace xcc::linker {
namespace {

constexpr int64_t kCallBytes = 3;
// This bounds the time. A longer repeat is found in parts, which the next round joins.
constexpr size_t kLongestRun = 96;

class Chooser {
 public:
  explicit Chooser(std::span<const Token> text) : text_(text), is_taken_(text.size()) {}

  std::vector<Repeat> run() {
    Repeat everywhere{.starts = std::vector<size_t>(text_.size())};
    std::iota(everywhere.starts.begin(), everywhere.starts.end(), 0);
    lengthen(everywhere);
    std::vector<Repeat> chosen;
    while (!queue_.empty()) {
      const auto [promised, index] = queue_.top();
      queue_.pop();
      Repeat repeat = free_part(candidates_[index]);
      if (gain(repeat) < promised) {
        if (gain(repeat) > 0) queue_.emplace(gain(repeat), index);
        continue;
      }
      for (const size_t start : repeat.starts)
        std::fill_n(is_taken_.begin() + static_cast<ptrdiff_t>(start), repeat.length, true);
      chosen.push_back(std::move(repeat));
    }
    return chosen;
  }

 private:
  // Splits the places of a repeat by the token that comes next.
  void lengthen(const Repeat& repeat) {
    std::map<uint32_t, std::vector<size_t>> by_next;
    for (const size_t start : repeat.starts) {
      const size_t next = start + repeat.length;
      if (next < text_.size() && text_[next].kind != 0) by_next[text_[next].kind].push_back(start);
    }
    for (auto& [kind, starts] : by_next) {
      if (starts.size() < 2) continue;
      Repeat longer{repeat.length + 1, std::move(starts)};
      if (longer.length < kLongestRun) lengthen(longer);
      if (const int64_t most = gain(longer); most > 0) {
        queue_.emplace(most, candidates_.size());
        candidates_.push_back(std::move(longer));
      }
    }
  }

  Repeat free_part(const Repeat& repeat) const {
    Repeat free{repeat.length};
    for (const size_t start : repeat.starts) {
      const auto first = is_taken_.begin() + static_cast<ptrdiff_t>(start);
      const auto last = first + static_cast<ptrdiff_t>(repeat.length);
      const bool overlaps = !free.starts.empty() && start < free.starts.back() + repeat.length;
      if (!overlaps && std::find(first, last, true) == last) free.starts.push_back(start);
    }
    return free;
  }

  int64_t gain(const Repeat& repeat) const {
    if (repeat.starts.empty()) return 0;
    const auto run = text_.subspan(repeat.starts[0], repeat.length);
    int64_t bytes = 0;
    for (const Token& token : run) bytes += token.bytes;
    return std::ssize(repeat.starts) * (bytes - kCallBytes) - bytes - (run.back().is_call ? 0 : 1);
  }

  std::span<const Token> text_;
  std::vector<bool> is_taken_;
  std::vector<Repeat> candidates_;
  std::priority_queue<std::pair<int64_t, size_t>> queue_;  // gains that may since have fallen
};

}  // namespace

std::vector<Repeat> choose_repeats(std::span<const Token> text) { return Chooser(text).run(); }

}  // namespace xcc::linker
