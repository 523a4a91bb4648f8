#include "semantics/support/search.h"

#include <filesystem>

namespace xcc {

namespace fs = std::filesystem;

std::optional<std::string> find_file(const std::string& name,
                                     std::span<const std::string> folders) {
  for (const std::string& folder : folders) {
    std::error_code ignored;
    if (const fs::path path = fs::path(folder) / name; fs::is_regular_file(path, ignored))
      return path.string();
  }
  return std::nullopt;
}

std::optional<std::string> find_included(const std::string& name, const std::string& from,
                                         std::vector<std::string> folders) {
  folders.insert(folders.begin(), {fs::path(from).parent_path(), ""});
  return find_file(name, folders);
}

}  // namespace xcc
