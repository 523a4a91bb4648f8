#include "sim/debug/words.h"

#include <fmt/core.h>

#include <algorithm>

#include "semantics/support/error.h"
#include "semantics/support/text.h"
#include "sim/machine/stimuli.h"

namespace xcc::sim {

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
