#include "sim/debug/words.h"

#include <fmt/core.h>

#include <algorithm>

#include "semantics/support/error.h"
#include "sim/machine/stimuli.h"

namespace xcc::sim {

Text trimmed(Text text) {
  constexpr Text kSpaces = " \t\r\n";
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(kSpaces)));
  return text.substr(0, text.find_last_not_of(kSpaces) + 1);
}

Text take_until(Text& rest, Text separator) {
  const Text taken = rest.substr(0, rest.find(separator));
  rest = trimmed(rest.substr(std::min(rest.size(), taken.size() + separator.size())));
  return trimmed(taken);
}

uint64_t count_in(Text text, uint64_t usual) {
  const std::optional<uint64_t> count = text.empty() ? usual : parse_number(text);
  if (!count) throw InputError(fmt::format("Invalid number \"{}\".", text));
  return *count;
}

}  // namespace xcc::sim
