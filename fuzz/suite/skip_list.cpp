#include "fuzz/suite/skip_list.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <vector>

#include "fuzz/support/words.h"
#include "semantics/support/error.h"
#include "semantics/support/files.h"
#include "semantics/support/text.h"

namespace xcc::fuzz {

void SkipList::read(const std::string& path) {
  size_t number = 0;
  for (const std::string& line : split_lines(read_file(path))) {
    ++number;
    const std::vector<std::string> words = words_of(line);
    if (words.empty() || words[0].starts_with('#')) continue;
    std::string name = words[0], reason;
    if (extension_of(name) == ".c") name.resize(name.size() - 2);
    std::vector<Level> levels;
    for (const std::string& word : std::span(words).subspan(1)) {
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
