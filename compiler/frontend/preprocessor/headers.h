// Finds the file that an #include names.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace xcc::c {

struct Header {
  std::string path;
  std::string identity;  // the same for every path to one file
  std::string text;
};

std::string identity_of(const std::string& path);

// Looks beside `includer` (if there is one), then along the paths, then among xcc's own headers.
std::optional<Header> find_header(const std::string& name, const std::string* includer,
                                  const std::vector<std::string>& paths);

}  // namespace xcc::c
