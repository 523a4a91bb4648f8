#include "semantics/support/identity.h"

#include <filesystem>
#include <set>

#include "semantics/support/error.h"

namespace xcc {

namespace fs = std::filesystem;

std::string identity_of(const std::string& path) {
  std::error_code problem;
  const fs::path canonical = fs::weakly_canonical(fs::absolute(path, problem), problem);
  return problem ? path : canonical.string();
}

void refuse_overwriting(const std::vector<std::string>& inputs,
                        const std::vector<std::string>& outputs) {
  std::set<std::string> taken;
  for (const std::string& input : inputs) taken.insert(identity_of(input));
  for (const std::string& output : outputs) {
    std::error_code ignored;
    if (output.empty() || output == "-" || fs::is_character_file(output, ignored)) continue;
    if (!taken.insert(identity_of(output)).second)
      throw UsageError("writing '" + output + "' would overwrite another file of this command");
  }
}

}  // namespace xcc
