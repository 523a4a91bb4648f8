#include "compiler/frontend/preprocessor/headers.h"

#include <filesystem>

#include "compiler/support/embedded.h"
#include "semantics/support/files.h"

namespace xcc::c {

namespace fs = std::filesystem;

std::string identity_of(const std::string& path) {
  std::error_code ignored;
  return fs::canonical(path, ignored).string();
}

static std::optional<Header> header_at(const fs::path& path) {
  std::error_code problem;
  if (!fs::is_regular_file(path, problem)) return std::nullopt;
  return Header{path.string(), identity_of(path), read_file(path.string())};
}

std::optional<Header> find_header(const std::string& name, const std::string* includer,
                                  const std::vector<std::string>& paths) {
  if (fs::path(name).is_absolute()) return header_at(name);
  if (includer) {
    if (auto header = header_at(fs::path(*includer).parent_path() / name)) return header;
  }
  for (const std::string& folder : paths) {
    if (auto header = header_at(fs::path(folder) / name)) return header;
  }
  const auto own = embedded_files().find("runtime/include/" + name);
  if (own == embedded_files().end()) return std::nullopt;
  const std::string path = "<xcc>/" + name;
  return Header{path, path, std::string(own->second)};
}

}  // namespace xcc::c
