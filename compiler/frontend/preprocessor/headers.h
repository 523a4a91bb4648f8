// Finds the file that an #include names.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace xcc::c {

// Looks beside `includer` (if there is one), then along the paths, then among xcc's own headers.
std::optional<std::string> find_header(const std::string& name, const std::string* includer,
                                       std::vector<std::string> paths);

// Of a path that find_header gave. Throws InputError.
std::string read_header(const std::string& path);

}  // namespace xcc::c
