#include "fuzz/suite/skip_list.h"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>
#include <vector>

#include "semantics/support/error.h"
#include "semantics/support/files.h"

namespace xcc::fuzz {

void SkipList::read(const std::string& path) {
  std::istringstream lines(read_text_file(path));
  size_t number = 0;
  for (std::string line; std::getline(lines, line);) {
    ++number;
    std::istringstream words(line);
    std::string name, reason;
    if (!(words >> name) || name.starts_with('#')) continue;
    if (extension_of(name) == ".c") name.resize(name.size() - 2);
    std::vector<Level> levels;
    for (std::string word; words >> word;) {
      const Level* level =
          std::ranges::find(kLevels, word, [](Level each) { return name_of(each); });
      if (reason.empty() && level != std::end(kLevels)) {
        levels.push_back(*level);
      } else {
        reason.append(reason.empty() ? "" : " ").append(word);
      }
    }
    if (reason.empty()) {
      throw InputError(
          fmt::format("{}:{}: error: give a reason for skipping '{}'", path, number, name));
    }
    if (levels.empty()) levels.assign(std::begin(kLevels), std::end(kLevels));
    for (const Level level : levels) reasons_[{name, level}] = reason;
  }
}

const std::string* SkipList::reason_for(const std::string& name, Level level) const {
  const auto found = reasons_.find({name, level});
  return found == reasons_.end() ? nullptr : &found->second;
}

}  // namespace xcc::fuzz
