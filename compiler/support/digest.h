// Hashes of files.
#pragma once

#include <string>
#include <string_view>

namespace xcc {

// In hexadecimal.
std::string sha256(std::string_view bytes);

}  // namespace xcc
