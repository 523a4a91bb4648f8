#include "compiler/support/identity.h"

#include <filesystem>

namespace xcc {

std::string identity_of(const std::string& path) {
  namespace fs = std::filesystem;
  std::error_code problem;
  const fs::path canonical = fs::weakly_canonical(fs::absolute(path, problem), problem);
  return problem ? path : canonical.string();
}

}  // namespace xcc
