// Small operations on text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace xcc {

std::string lower_case(std::string text);

// Without the white space at its ends.
std::string_view trimmed(std::string_view text);

// Without their ends, which can be LF, CRLF or CR, and without a byte-order mark.
std::vector<std::string> split_lines(std::string_view text);

}  // namespace xcc
