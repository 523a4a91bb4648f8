#include "fuzz/support/words.h"

#include <fmt/core.h>

#include <algorithm>

#include "semantics/support/text.h"

namespace xcc::fuzz {

std::vector<std::string> words_of(std::string_view text) {
  std::vector<std::string> words;
  while (!(text = trimmed(text)).empty()) {
    words.emplace_back(text.substr(0, text.find_first_of(" \t\r\n")));
    text.remove_prefix(words.back().size());
  }
  return words;
}

std::string counted(int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string quoted_bytes(std::string_view bytes) {
  std::string text;
  // One at a time, or two of them could be taken for a character in UTF-8.
  for (const char& byte : bytes) {
    const std::string quoted = fmt::format("{:?}", std::string_view(&byte, 1));
    text.append(quoted, 1, quoted.size() - 2);
  }
  return '"' + text + '"';
}

std::string indented(std::string_view text) {
  std::string result;
  ptrdiff_t braces = 0, parentheses = 0;
  for (const std::string& line : split_lines(text)) {
    const std::vector<std::string> words = words_of(line);
    if (words.empty()) continue;
    if (parentheses <= 0)
      result.append(2 * std::max<ptrdiff_t>(braces - words[0].starts_with('}'), 0), ' ');
    for (const std::string& word : words) result.append(word).append(" ");
    braces += std::ranges::count(line, '{') - std::ranges::count(line, '}');
    parentheses += std::ranges::count(line, '(') - std::ranges::count(line, ')');
    if (parentheses <= 0) result.back() = '\n';
  }
  return result;
}

}  // namespace xcc::fuzz
