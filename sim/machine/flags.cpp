#include "sim/machine/flags.h"

#include <fmt/core.h>

#include "semantics/support/error.h"

namespace xcc::sim {

static RunFlag number_flag(const std::string& name, uint64_t least, std::string help,
                           const std::function<void(Settings&, uint64_t)>& set) {
  const auto apply = [=](Settings& settings, const std::string& text) {
    const std::optional<uint64_t> value = parse_number(text);
    if (!value || *value < least)
      throw UsageError(fmt::format("{} needs a number from {} up, not '{}'", name, least, text));
    set(settings, *value);
  };
  return {name, "N", std::move(help), apply};
}

static void add_schedule(std::vector<RunFlag>& flags, const std::string& name,
                         std::string_view line, Schedule Settings::* schedule) {
  const auto help = [&](std::string_view when) { return fmt::format("Raise {} {}", line, when); };
  flags.push_back(number_flag(name + "-at", 0, help("once, after N cycles"),
                              [=](Settings& s, uint64_t n) { (s.*schedule).at = n; }));
  flags.push_back(number_flag(name + "-every", 1, help("every N cycles"),
                              [=](Settings& s, uint64_t n) { (s.*schedule).period = n; }));
  flags.push_back(number_flag(name + "-random", 1, help("at random, N cycles apart on average"),
                              [=](Settings& s, uint64_t n) { (s.*schedule).mean_gap = n; }));
}

static void add_port(Settings& settings, const std::string& text) {
  try {
    settings.ports.push_back(parse_port(text));
  } catch (const InputError& error) {
    throw UsageError(error.what());
  }
}

static void set_console(Settings& settings, const std::string& text) {
  settings.console = parse_address("--console", text);
}

std::vector<RunFlag> run_flags() {
  std::vector<RunFlag> flags{number_flag("--max-cycles", 1, "Stop the run after N cycles",
                                         [](Settings& s, uint64_t n) { s.max_cycles = n; })};
  add_schedule(flags, "--irq", "IRQ", &Settings::irq);
  add_schedule(flags, "--nmi", "NMI", &Settings::nmi);
  flags.push_back(number_flag("--seed", 0, "Seed the random interrupts",
                              [](Settings& s, uint64_t n) { s.irq.seed = s.nmi.seed = n; }));
  flags.push_back({"--port", "ADDRESS=VALUES",
                   "Give the values of reads in turn: 1,2,3 or 1,2,... or @FILE", add_port, true});
  flags.push_back({"--console", "ADDRESS", "Output the bytes that are written there", set_console});
  return flags;
}

}  // namespace xcc::sim
