// Each line is `NAME[.c] [-ON...] REASON`. With no level, it skips them all. `#` starts a comment.
#pragma once

#include <map>
#include <string>

#include "compiler/pipeline/options.h"

namespace xcc::fuzz {

class SkipList {
 public:
  // Throws InputError.
  void read(const std::string& path);

  // Null if that build is not skipped. The name has no extension.
  const std::string* reason_for(const std::string& name, Level level) const;

 private:
  std::map<std::pair<std::string, Level>, std::string> reasons_;
};

}  // namespace xcc::fuzz
