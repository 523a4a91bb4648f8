// Names for symbols.
#pragma once

#include <string>
#include <unordered_map>

namespace xcc::c {

// Hands out each name once. Later askers get NAME.2, NAME.3 and so on.
class UniqueNames {
 public:
  std::string claim(const std::string& wanted) {
    unsigned& count = counts_[wanted];
    if (++count == 1) return wanted;
    for (;; ++count) {
      std::string name = wanted + "." + std::to_string(count);
      if (counts_.emplace(name, 1).second) return name;
    }
  }

 private:
  std::unordered_map<std::string, unsigned> counts_;
};

}  // namespace xcc::c
