// Tells whether two paths lead to one file.
#pragma once

#include <string>

namespace xcc {

// The same for every path to one file, whether or not that exists yet.
std::string identity_of(const std::string& path);

}  // namespace xcc
