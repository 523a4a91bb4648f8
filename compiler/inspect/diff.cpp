#include "compiler/inspect/diff.h"

#include <dtl/dtl.hpp>
#include <sstream>

#include "semantics/support/text.h"

namespace xcc {

std::string unified_diff(std::string_view before, std::string_view after) {
  dtl::Diff<std::string> diff(split_lines(before), split_lines(after));
  diff.compose();
  diff.composeUnifiedHunks();
  std::ostringstream text;
  diff.printUnifiedFormat(text);
  return text.str();
}

}  // namespace xcc
