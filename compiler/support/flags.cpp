#include "compiler/support/flags.h"

#include <iomanip>
#include <sstream>

#include "semantics/support/error.h"

namespace xcc {

std::string write_flags(std::span<const std::string> flags) {
  std::ostringstream line;
  for (const char* separator = ""; const std::string& flag : flags) {
    if (flag.find_first_of("\r\n") != std::string::npos)
      throw UsageError("a flag or a path cannot hold the end of a line");
    line << separator;
    separator = " ";
    const bool is_plain = !flag.empty() && flag.find_first_of(" \t\v\f\"\\") == std::string::npos;
    is_plain ? line << flag : line << std::quoted(flag);
  }
  return line.str();
}

std::vector<std::string> read_flags(const std::string& line) {
  std::vector<std::string> flags;
  std::istringstream stream(line);
  for (std::string flag; stream >> std::quoted(flag);) flags.push_back(flag);
  return flags;
}

}  // namespace xcc
