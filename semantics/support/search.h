// Finds files by name.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace xcc {

// Its path in the first folder that has it.
std::optional<std::string> find_file(const std::string& name, std::span<const std::string> folders);

// As ca65 does: beside the file that names it, in the current folder, and then in the given ones.
std::optional<std::string> find_included(const std::string& name, const std::string& from,
                                         std::vector<std::string> folders);

}  // namespace xcc
