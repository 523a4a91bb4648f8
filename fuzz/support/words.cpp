#include "fuzz/support/words.h"

#include <algorithm>

#include "semantics/support/text.h"

namespace xcc::fuzz {

static constexpr std::string_view kSpaces = " \t\r\n";

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(kSpaces), text.size()));
  return text.substr(0, text.find_last_not_of(kSpaces) + 1);
}

std::vector<std::string> words_of(std::string_view text) {
  std::vector<std::string> words;
  while (!(text = trimmed(text)).empty()) {
    words.emplace_back(text.substr(0, text.find_first_of(kSpaces)));
    text.remove_prefix(words.back().size());
  }
  return words;
}

std::string joined(std::span<const std::string> words) {
  std::string text;
  for (const std::string& word : words) text += text.empty() ? word : " " + word;
  return text;
}

std::string indented(std::string_view text) {
  std::string result;
  ptrdiff_t depth = 0;
  for (const std::string& raw : split_lines(text)) {
    const std::string line = joined(words_of(raw));
    if (line.empty()) continue;
    result.append(2 * std::max<ptrdiff_t>(depth - line.starts_with('}'), 0), ' ')
        .append(line)
        .append("\n");
    depth += std::ranges::count(line, '{') - std::ranges::count(line, '}');
  }
  return result;
}

}  // namespace xcc::fuzz
