#include "compiler/inspect/diff.h"

#include "semantics/support/error.h"
#include "semantics/support/files.h"
#include "semantics/support/workspace.h"

namespace xcc {

std::string unified_diff(std::string_view before, std::string_view after) {
  if (before == after) return "";
  const Workspace workspace;
  write_file(workspace.path_of("before"), before);
  write_file(workspace.path_of("after"), after);
  const std::string output = workspace.run({"diff", "-u", "before", "after"}).output;
  const size_t first_hunk = output.find("\n@@");
  if (first_hunk == std::string::npos) throw InputError("diff failed: " + output);
  return output.substr(first_hunk + 1);
}

}  // namespace xcc
