// What a step changed in the printed code.
#pragma once

#include <string>

namespace xcc {

// The hunks of `diff -u`, or nothing if the texts are the same. Throws InputError if that fails.
std::string unified_diff(std::string_view before, std::string_view after);

}  // namespace xcc
