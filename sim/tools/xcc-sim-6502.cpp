#include <fmt/core.h>

#include "semantics/support/command_line.h"
#include "semantics/support/files.h"
#include "sim/debug/trace.h"
#include "sim/machine/programs.h"

using namespace xcc;

static constexpr const char* kName = "xcc-sim-6502";
static constexpr int kCycleLimitStatus = 124, kCrashStatus = 70;

// CLI11 would read a leading zero as octal.
static std::string in_decimal(const std::string& number) {
  const size_t first = number.find_first_not_of('0');
  return number.substr(first == std::string::npos ? 0 : first);
}

static int simulate(int argc, char** argv) {
  CLI::App app(
      "Runs a .xex, .prg, .nes, raw ROM or Intel HEX file on a cycle-exact NMOS 6502, and exits "
      "with its status.",
      kName);
  std::string path;
  int64_t max_cycles = INT64_MAX;
  bool trace = false, stats = false;
  app.add_option("IMAGE", path, "The program")->required();
  app.add_option("--max-cycles", max_cycles, "Stop with status 124 after N cycles")
      ->option_text("N")
      ->transform(in_decimal)
      ->check(CLI::Range(int64_t{1}, INT64_MAX));
  app.add_flag("--trace", trace, "Show each instruction on standard error");
  app.add_flag("--stats", stats, "End standard error with cycles=TIMED total=ALL");
  if (!parse_command_line(app, argc, argv)) return kSuccess;

  Image image;
  try {
    image = sim::read_program(read_file(path), path);
  } catch (const InputError& error) {
    fmt::print(stderr, "{}: error: {}\n", kName, error.what());
    return kWrongUsage;
  }

  const sim::Settings settings{static_cast<uint64_t>(max_cycles), stdout, stdin};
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
