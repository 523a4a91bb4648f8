// Plain text, taken apart and laid out.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace xcc::fuzz {

std::vector<std::string> words_of(std::string_view text);

// Such as "1 seed" or "2 seeds".
std::string counted(int64_t count, std::string_view noun);

// In quotes, with an escape for each byte that is not plain ASCII.
std::string quoted_bytes(std::string_view bytes);

// By its braces, with single spaces between words, no blank lines, and no break within parentheses.
std::string indented(std::string_view text);

}  // namespace xcc::fuzz
