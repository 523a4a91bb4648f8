// Takes apart the text of a command.
#pragma once

#include <cstdint>
#include <string_view>

namespace xcc::sim {

using Text = std::string_view;

// Takes what comes before the separator, and leaves what comes after it.
Text take_until(Text& rest, Text separator);

// Gives `usual` if the text is empty. Throws InputError.
uint64_t count_in(Text text, uint64_t usual);

}  // namespace xcc::sim
