#include "fuzz/suite/skip_list.h"

#include <fmt/core.h>

#include <sstream>
#include <vector>

#include "semantics/support/error.h"
#include "semantics/support/files.h"

namespace xcc::fuzz {

static bool is_level(const std::string& word) {
  return word.size() == 3 && word >= "-O0" && word <= "-O3";
}

void SkipList::read(const std::string& path) {
  std::istringstream lines(read_text_file(path));
  size_t number = 0;
  for (std::string line; std::getline(lines, line);) {
    ++number;
    std::istringstream words(line);
    std::string name, reason;
    if (!(words >> name) || name.starts_with('#')) continue;
    if (extension_of(name) == ".c") name.resize(name.size() - 2);
    std::vector<int> levels;
    for (std::string word; words >> word;) {
      if (reason.empty() && is_level(word)) {
        levels.push_back(word[2] - '0');
      } else {
        reason.append(reason.empty() ? "" : " ").append(word);
      }
    }
    if (reason.empty()) {
      throw InputError(
          fmt::format("{}:{}: error: give a reason for skipping '{}'", path, number, name));
    }
    if (levels.empty()) levels.push_back(kEveryLevel);
    for (const int level : levels) reasons_[{name, level}] = reason;
  }
}

const std::string* SkipList::reason_for(const std::string& name, int level) const {
  auto found = reasons_.find({name, level});
  if (found == reasons_.end()) found = reasons_.find({name, kEveryLevel});
  return found == reasons_.end() ? nullptr : &found->second;
}

}  // namespace xcc::fuzz
