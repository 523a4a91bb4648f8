#include "sim/machine/stimuli.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <random>
#include <string>

#include "semantics/support/error.h"
#include "semantics/support/files.h"

namespace xcc::sim {

// Gaps and times stay below this, so that their sums cannot wrap.
static constexpr uint64_t kLongest = UINT64_MAX / 4;

Alarm::Alarm(const Schedule& schedule, uint64_t stream)
    : schedule_(schedule), random_state_(2 * schedule.seed + stream) {
  if (schedule_.mean_gap != 0) next_random_ = random_gap();
  plan(0);
}

// Knuth's generator, whose high bits are the good ones. The standard distributions are not used,
// since they differ between libraries.
uint64_t Alarm::random_gap() {
  using Generator =
      std::linear_congruential_engine<uint64_t, 6364136223846793005U, 1442695040888963407U, 0>;
  Generator generator(random_state_);
  generator.discard(1);
  random_state_ = generator();
  return 1 + (random_state_ >> 16) % (2 * std::min(schedule_.mean_gap, kLongest) - 1);
}

void Alarm::plan(uint64_t earliest) {
  next_ = UINT64_MAX;
  if (schedule_.at >= earliest) next_ = *schedule_.at;
  if (const uint64_t period = std::min(schedule_.period, kLongest); period != 0)
    next_ = std::min(next_, (std::max(earliest, period) + period - 1) / period * period);
  if (schedule_.mean_gap != 0) {
    while (next_random_ < earliest) next_random_ += random_gap();
    next_ = std::min(next_, next_random_);
  }
}

bool Alarm::rings(uint64_t now) {
  if (now < next_) return false;
  plan(now + 1);
  return true;
}

uint8_t Port::value_after(size_t reads) const {
  return values[starts_again ? reads % values.size() : std::min(reads, values.size() - 1)];
}

std::optional<uint64_t> parse_number(std::string_view text) {
  const size_t prefix = text.starts_with('$')                              ? 1
                        : text.starts_with("0x") || text.starts_with("0X") ? 2
                                                                           : 0;
  uint64_t number = 0;
  const auto [end, error] =
      std::from_chars(text.begin() + prefix, text.end(), number, prefix == 0 ? 10 : 16);
  if (error != std::errc{} || end != text.end()) return std::nullopt;
  return number;
}

static uint64_t number_up_to(uint64_t most, std::string_view flag, std::string_view word) {
  const std::optional<uint64_t> value = parse_number(word);
  if (!value || *value > most)
    throw UsageError(fmt::format("{}: '{}' is not a number from 0 to {}", flag, word, most));
  return *value;
}

uint16_t parse_address(std::string_view flag, std::string_view text) {
  return number_up_to(UINT16_MAX, flag, text);
}

AddressRange parse_range(std::string_view flag, std::string_view text) {
  const size_t dots = text.find("..");
  const uint16_t first = parse_address(flag, text.substr(0, dots));
  if (dots == std::string_view::npos) return {first, first};
  const uint16_t last = parse_address(flag, text.substr(dots + 2));
  if (last < first) throw UsageError(fmt::format("{}: '{}' ends before it starts", flag, text));
  return {first, last};
}

Port parse_port(std::string_view text) {
  const std::string flag = fmt::format("--port {}", text);
  const size_t equals = text.find('=');
  if (equals == std::string_view::npos) throw UsageError(flag + ": expected ADDRESS=VALUES");
  Port port{parse_address(flag, text.substr(0, equals))};
  std::string_view rest = text.substr(equals + 1);
  port.starts_again = rest.ends_with(",...");
  if (port.starts_again) rest.remove_suffix(4);
  if (rest.starts_with('@')) {
    const std::string bytes = read_file(std::string(rest.substr(1)));
    if (bytes.empty()) throw UsageError(flag + ": the file is empty");
    port.values.assign(bytes.begin(), bytes.end());
    return port;
  }
  for (size_t first = 0, comma = 0; comma != std::string_view::npos; first = comma + 1) {
    comma = rest.find(',', first);
    port.values.push_back(number_up_to(UINT8_MAX, flag, rest.substr(first, comma - first)));
  }
  return port;
}

}  // namespace xcc::sim
