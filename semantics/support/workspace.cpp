#include "semantics/support/workspace.h"

#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <sstream>

#include "semantics/support/error.h"

namespace xcc {

std::string shell_quoted(const std::string& word) {
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + "'";
}

std::optional<std::string> find_tool(const std::string& name) {
  const char* variable = std::getenv("PATH");
  std::istringstream folders(variable == nullptr ? "" : variable);
  for (std::string folder; std::getline(folders, folder, ':');) {
    const auto path = std::filesystem::absolute(std::filesystem::path(folder) / name);
    if (access(path.c_str(), X_OK) == 0 && is_regular_file(path)) return path;
  }
  return std::nullopt;
}

Workspace::Workspace() {
  std::error_code error;
  folder_ = std::filesystem::temp_directory_path(error) / "xcc-XXXXXX";
  if (error || mkdtemp(folder_.data()) == nullptr)
    throw InputError("cannot make a temporary folder; check TMPDIR");
}

Workspace::~Workspace() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

Workspace::Result Workspace::run(const std::string& tool, const std::string& arguments) const {
  constexpr int kNotFound = 127;
  const std::string command = fmt::format("cd {} && timeout 60 {} {} </dev/null 2>&1",
                                          shell_quoted(folder_), tool, arguments);
  std::FILE* pipe = popen(command.c_str(), "re");
  if (pipe == nullptr) throw InputError(fmt::format("cannot start '{}'", tool));
  std::string output;
  std::array<char, 4096> buffer;
  while (const size_t size = std::fread(buffer.data(), 1, buffer.size(), pipe))
    output.append(buffer.data(), size);
  const int status = pclose(pipe);
  if (WIFEXITED(status) && WEXITSTATUS(status) == kNotFound)
    throw InputError(fmt::format("'{}' is not installed", tool));
  return {status == 0, output};
}

}  // namespace xcc
