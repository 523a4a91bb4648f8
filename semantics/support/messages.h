// Shows diagnostics on a terminal.
#pragma once

#include <string>
#include <string_view>

namespace xcc {

// With ANSI colours for each error, warning and note, and for the carets under a source line.
std::string with_colours(std::string_view messages);

// To standard error, in colour if that is a terminal and NO_COLOR is not set.
void print_messages(std::string_view messages);

}  // namespace xcc
