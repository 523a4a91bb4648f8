#include "compiler/frontend/preprocessor/headers.h"

#include <filesystem>

#include "compiler/support/embedded.h"
#include "semantics/support/files.h"
#include "semantics/support/search.h"

namespace xcc::c {

static std::string embedded_path(std::string_view name) {
  return std::string("runtime/include/").append(name);
}

std::optional<std::string> find_header(const std::string& name, const std::string* includer,
                                       std::vector<std::string> paths) {
  if (name.starts_with('/')) paths = {""};
  if (includer) paths.insert(paths.begin(), std::filesystem::path(*includer).parent_path());
  if (std::optional<std::string> found = find_file(name, paths)) return found;
  if (!embedded_files().contains(embedded_path(name))) return std::nullopt;
  return std::string(kOwnFolder) + name;
}

std::string read_header(const std::string& path) {
  if (!path.starts_with(kOwnFolder)) return read_file(path);
  return std::string(embedded_files().at(embedded_path(path.substr(kOwnFolder.size()))));
}

}  // namespace xcc::c
