#pragma once

#include <string>

namespace xcc {

// The hunks of a unified diff, or nothing if the texts are the same.
std::string unified_diff(std::string_view before, std::string_view after);

}  // namespace xcc
