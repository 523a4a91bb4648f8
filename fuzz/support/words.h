#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace xcc::fuzz {

// Without the white space at its ends.
std::string_view trimmed(std::string_view text);

std::vector<std::string> words_of(std::string_view text);

// With spaces between.
std::string joined(std::span<const std::string> words);

}  // namespace xcc::fuzz
