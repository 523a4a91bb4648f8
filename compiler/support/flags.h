// A list of flags as one line of text, with double quotes around those that need them.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace xcc {

// Throws UsageError if a flag holds the end of a line.
std::string write_flags(std::span<const std::string> flags);

std::vector<std::string> read_flags(const std::string& line);

}  // namespace xcc
