#include <fmt/core.h>

#include "semantics/support/command_line.h"
#include "semantics/support/files.h"
#include "sim/debug/trace.h"
#include "sim/machine/programs.h"

using namespace xcc;

static constexpr const char* kName = "xcc-sim-6502";
static constexpr int kCycleLimitStatus = 124, kCrashStatus = 70;

// CLI11's own numbers would wrap a negative one, and read a leading zero as octal.
template <class Number>
static void add_number(CLI::App& app, const std::string& name, Number& number, uint64_t least,
                       const std::string& help) {
  const auto parse = [&number, name, least](const std::string& text) {
    const std::optional<uint64_t> value = sim::parse_number(text);
    if (!value || *value < least)
      throw UsageError(fmt::format("{} needs a number from {} up, not '{}'", name, least, text));
    number = *value;
  };
  app.add_option_function<std::string>(name, parse, help)->option_text("N");
}

static void add_schedule(CLI::App& app, const std::string& flag, std::string_view line,
                         sim::Schedule& schedule) {
  const auto help = [&](std::string_view when) { return fmt::format("Raise {} {}", line, when); };
  add_number(app, flag + "-at", schedule.at, 0, help("once, after N cycles"));
  add_number(app, flag + "-every", schedule.period, 1, help("every N cycles"));
  add_number(app, flag + "-random", schedule.mean_gap, 1,
             help("at random, N cycles apart on average"));
}

static int simulate(int argc, char** argv) {
  CLI::App app(
      "Runs a .xex, .prg, .nes, raw ROM or Intel HEX file on a cycle-exact NMOS 6502, and exits "
      "with its status.",
      kName);
  std::string path;
  sim::Settings settings{.output = stdout, .input = stdin};
  std::vector<std::string> ports;
  bool trace = false, stats = false;
  app.add_option("IMAGE", path, "The program")->required();
  add_number(app, "--max-cycles", settings.max_cycles, 1, "Stop with status 124 after N cycles");
  add_schedule(app, "--irq", "IRQ", settings.irq);
  add_schedule(app, "--nmi", "NMI", settings.nmi);
  add_number(app, "--seed", settings.irq.seed, 0, "Seed the random interrupts");
  app.add_option("--port", ports, "Give the values of reads in turn: 1,2,3 or 1,2,... or @FILE")
      ->option_text("ADDRESS=VALUES")
      ->allow_extra_args(false);
  app.add_flag("--stop-on-rom-write", settings.stops_at_rom_write,
               "Stop with status 70 at a write to ROM");
  app.add_flag("--trace", trace, "Show each instruction on standard error");
  app.add_flag("--stats", stats, "End standard error with cycles=TIMED total=ALL");
  if (!parse_command_line(app, argc, argv)) return kSuccess;

  Image image;
  try {
    image = sim::read_program(read_file(path), path);
    for (const std::string& port : ports) settings.ports.push_back(sim::parse_port(port));
  } catch (const InputError& error) {
    fmt::print(stderr, "{}: error: {}\n", kName, error.what());
    return kWrongUsage;
  }

  settings.nmi.seed = settings.irq.seed;
  const sim::Outcome outcome =
      trace ? sim::run_traced(image, settings, stderr) : sim::run_program(image, settings);
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
    throw InputError("cannot write the program's output");
  if (!outcome.reason.empty()) fmt::print(stderr, "{}: {}\n", kName, outcome.reason);
  if (stats) fmt::print(stderr, "cycles={} total={}\n", outcome.timed_cycles, outcome.total_cycles);
  if (outcome.end == sim::Outcome::End::exited) return outcome.status;
  return outcome.end == sim::Outcome::End::cycle_limit ? kCycleLimitStatus : kCrashStatus;
}

int main(int argc, char** argv) {
  return run_tool(kName, [&] { return simulate(argc, argv); });
}
