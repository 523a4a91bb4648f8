#include "fuzz/oracles/board_run.h"

#include <fmt/core.h>

#include <algorithm>

#include "fuzz/oracles/machine_run.h"
#include "sim/machine/flags.h"
#include "sim/machine/programs.h"

namespace xcc::fuzz {

// Firmware seldom ends. This is ten seconds at 1 MHz.
static constexpr uint64_t kUsualCycles = 10'000'000;

static std::optional<sim::RunFlag> run_flag_in(const std::string& flag) {
  for (sim::RunFlag& known : sim::run_flags()) {
    if (flag.starts_with(known.name + "=")) return std::move(known);
  }
  return std::nullopt;
}

bool is_run_flag(const std::string& flag) { return run_flag_in(flag).has_value(); }

sim::Settings run_settings_of(const Flags& flags) {
  sim::Settings settings{.max_cycles = kUsualCycles};
  for (const std::string& flag : flags) {
    if (const auto known = run_flag_in(flag))
      known->apply(settings, flag.substr(known->name.size() + 1));
  }
  return settings;
}

BoardRun run_on_board(const Image& image, const sim::Settings& settings) {
  BoardRun run;
  const auto computer = sim::computer_for(image, settings);
  for (const Region& region : image.regions) {
    if (region.kind != Region::Kind::io) continue;
    for (uint32_t address = region.first; address <= region.last; ++address)
      computer->observe(address, sim::kObservedWrite);
  }
  computer->on_observed = [&](sim::Access access) {
    if (!access.is_dummy) run.writes[access.address].push_back(static_cast<char>(access.value));
  };
  run.outcome = computer->run();
  return run;
}

// A slower build meets more interrupts, so it may make more writes.
static std::optional<std::string> find_wrong_write(const BoardRun& expected,
                                                   const BoardRun& actual) {
  for (const auto& [address, wanted] : expected.writes) {
    const auto seen = actual.writes.find(address);
    if (seen == actual.writes.end()) return fmt::format("it never writes to ${:04X}", address);
    const auto [right, wrong] = std::ranges::mismatch(wanted, seen->second);
    if (right == wanted.end() || wrong == seen->second.end()) continue;
    return fmt::format("write {} to ${:04X} should be ${:02X}, but is ${:02X}",
                       right - wanted.begin() + 1, address, static_cast<uint8_t>(*right),
                       static_cast<uint8_t>(*wrong));
  }
  return std::nullopt;
}

std::optional<std::string> find_difference(const BoardRun& expected, const BoardRun& actual) {
  const sim::Outcome &wanted = expected.outcome, &seen = actual.outcome;
  if (seen.end == sim::Outcome::End::crashed) return seen.reason;
  if (expected.has_exited() ? seen.output != wanted.output
                            : !seen.output.starts_with(wanted.output))
    return describe_outputs(wanted.output, seen.output);
  if (auto wrong = find_wrong_write(expected, actual)) return wrong;
  if (!expected.has_exited()) return std::nullopt;
  if (!actual.has_exited()) return seen.reason;
  if (seen.status != wanted.status) return describe_statuses(wanted.status, seen.status);
  return std::nullopt;
}

}  // namespace xcc::fuzz
