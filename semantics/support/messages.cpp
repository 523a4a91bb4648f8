#include "semantics/support/messages.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>
#include <iostream>
#include <sstream>

namespace xcc {

static std::string styled(std::string_view text, std::string_view style) {
  return text.empty() ? "" : fmt::format("\033[{}m{}\033[0m", style, text);
}

static std::string coloured(std::string_view line) {
  constexpr std::string_view kCaretMargin = "      | ";
  constexpr std::pair<std::string_view, std::string_view> kSeverities[] = {
      {"error: ", "1;31"}, {"warning: ", "1;35"}, {"note: ", "1;36"}};
  if (line.starts_with(kCaretMargin)) {
    return std::string(kCaretMargin) + styled(line.substr(kCaretMargin.size()), "1;32");
  }
  // A severity is the first word, or follows a place. A source line has its margin there.
  for (const size_t at : {size_t{0}, line.find(": ") + 2}) {
    for (const auto& [word, style] : kSeverities) {
      if (at > line.size() || at > line.find(" | ") || !line.substr(at).starts_with(word)) continue;
      return styled(line.substr(0, at), "1") + styled(word, style) +
             styled(line.substr(at + word.size()), "1");
    }
  }
  return std::string(line);
}

std::string with_colours(std::string_view messages) {
  std::istringstream lines{std::string(messages)};
  std::string result;
  for (std::string line; std::getline(lines, line);) result.append(coloured(line)).append("\n");
  return result;
}

static std::string_view setting(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

void print_messages(std::string_view messages) {
  const bool shows_colour =
      isatty(STDERR_FILENO) != 0 && setting("NO_COLOR").empty() && setting("TERM") != "dumb";
  std::cerr << (shows_colour ? with_colours(messages) : std::string(messages));
}

}  // namespace xcc
