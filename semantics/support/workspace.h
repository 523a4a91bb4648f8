// A temporary folder in which outside tools are run.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace xcc {

// The absolute path of a program on PATH.
std::optional<std::string> find_tool(const std::string& name);

class Workspace {
 public:
  struct Result {
    bool succeeded = false;
    std::string output;  // standard output and standard error
  };

  Workspace();
  ~Workspace();
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;

  std::string path_of(const std::string& name) const { return folder_ + "/" + name; }

  // Runs a tool there, with no shell. Once the time is up, it ends with all that it has started.
  // Throws InputError if it is not installed.
  Result run(std::vector<std::string> command, unsigned seconds = 60) const;

 private:
  std::string folder_;
};

}  // namespace xcc
