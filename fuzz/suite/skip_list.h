// Each line is `NAME[.c] [-ON...] REASON`. With no level, it skips them all. `#` starts a comment.
#pragma once

#include <map>
#include <string>

namespace xcc::fuzz {

class SkipList {
 public:
  // Throws InputError.
  void read(const std::string& path);

  // Null if that build is not skipped. The name has no extension.
  const std::string* reason_for(const std::string& name, int level) const;

 private:
  static constexpr int kEveryLevel = -1;

  std::map<std::pair<std::string, int>, std::string> reasons_;
};

}  // namespace xcc::fuzz
