#include "semantics/support/workspace.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <ctime>
#include <filesystem>
#include <sstream>

#include "semantics/support/error.h"

namespace xcc {

std::optional<std::string> find_tool(const std::string& name) {
  const char* variable = std::getenv("PATH");
  std::istringstream folders(variable == nullptr ? "" : variable);
  for (std::string folder; std::getline(folders, folder, ':');) {
    auto path = std::filesystem::absolute(std::filesystem::path(folder) / name);
    if (access(path.c_str(), X_OK) == 0 && is_regular_file(path)) return path;
  }
  return std::nullopt;
}

Workspace::Workspace() {
  std::error_code error;
  folder_ = std::filesystem::absolute(std::filesystem::temp_directory_path(error) / "xcc-XXXXXX");
  if (error || mkdtemp(folder_.data()) == nullptr)
    throw InputError("cannot make a temporary folder; check TMPDIR, and the room on its disk");
}

Workspace::~Workspace() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

[[noreturn]] static void become(std::vector<std::string>& command, const std::string& folder,
                                int output) {
  std::vector<char*> arguments(command.size() + 1);
  for (size_t i = 0; i < command.size(); ++i) arguments[i] = command[i].data();
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
  dup2(output, STDOUT_FILENO);
  dup2(output, STDERR_FILENO);
  setenv("TMPDIR", folder.c_str(), 1);
  if (chdir(folder.c_str()) == 0) execvp(arguments[0], arguments.data());
  _exit(1);
}

// Gives false if the deadline comes before the end.
static bool read_until(std::time_t deadline, int input, std::string& text) {
  std::array<char, 4096> buffer;
  while (std::time(nullptr) <= deadline) {
    pollfd waiting{input, POLLIN};
    if (poll(&waiting, 1, 500) <= 0) continue;
    const ssize_t size = read(input, buffer.data(), buffer.size());
    if (size <= 0) return true;
    text.append(buffer.data(), size);
  }
  return false;
}

Workspace::Result Workspace::run(std::vector<std::string> command, unsigned seconds) const {
  if (!find_tool(command[0])) throw InputError(fmt::format("'{}' is not installed", command[0]));
  std::array<int, 2> ends{};
  const pid_t tool = pipe2(ends.data(), O_CLOEXEC) == 0 ? fork() : -1;
  if (tool < 0) throw InputError(fmt::format("cannot start '{}'", command[0]));
  if (tool == 0) become(command, folder_, ends[1]);
  close(ends[1]);
  std::string output;
  if (!read_until(std::time(nullptr) + seconds, ends[0], output)) kill(-tool, SIGKILL);
  close(ends[0]);
  int status = 0;
  waitpid(tool, &status, 0);
  return {status == 0, output};
}

}  // namespace xcc
