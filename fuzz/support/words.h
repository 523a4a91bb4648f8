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

// By its braces, with single spaces between words and no blank lines.
std::string indented(std::string_view text);

}  // namespace xcc::fuzz
