// xcc-sim-6502: runs a program, plainly or under the trace, the debugger or the profiler.
#include <fmt/core.h>
#include <unistd.h>

#include <filesystem>

#include "semantics/support/command_line.h"
#include "semantics/support/files.h"
#include "sim/debug/profile.h"
#include "sim/debug/terminal.h"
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
    const uint64_t parsed = *value;
    number = parsed;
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

static void add_devices(CLI::App& app, std::vector<std::string>& ports, sim::Settings& settings) {
  app.add_option("--port", ports, "Give the values of reads in turn: 1,2,3 or 1,2,... or @FILE")
      ->option_text("ADDRESS=VALUES")
      ->allow_extra_args(false);
  app.add_option_function<std::string>(
         "--console",
         [&](const std::string& text) { settings.console = sim::parse_address("--console", text); },
         "Output the bytes that are written there")
      ->option_text("ADDRESS");
  const auto log = [&](const std::vector<std::string>& ranges) {
    for (const std::string& text : ranges)
      settings.logged_writes.push_back(sim::parse_range("--log-writes", text));
  };
  app.add_option_function<std::vector<std::string>>("--log-writes", log,
                                                    "Show each write there on standard error")
      ->option_text("ADDRESS[..ADDRESS]")
      ->allow_extra_args(false);
  app.add_flag("--stop-on-rom-write", settings.stops_at_rom_write,
               "Stop with status 70 at a write to ROM");
}

namespace {

struct Request {
  std::string path, profile;
  std::vector<std::string> ports;
  sim::Settings settings{.output = stdout, .input = stdin};
  bool trace = false, debug = false, stats = false;
};

}  // namespace

static std::optional<Request> parse(int argc, char** argv) {
  CLI::App app(
      "Runs a .xex, .prg, .nes, raw ROM or Intel HEX file on a cycle-exact NMOS 6502, and exits "
      "with its status.",
      kName);
  Request request;
  sim::Settings& settings = request.settings;
  app.add_option("IMAGE", request.path, "The program")->required();
  add_number(app, "--max-cycles", settings.max_cycles, 1, "Stop with status 124 after N cycles");
  add_schedule(app, "--irq", "IRQ", settings.irq);
  add_schedule(app, "--nmi", "NMI", settings.nmi);
  add_number(app, "--seed", settings.irq.seed, 0, "Seed the random interrupts");
  add_devices(app, request.ports, settings);
  auto* trace = app.add_flag("--trace", request.trace, "Show each instruction on standard error");
  auto* debugger =
      app.add_flag("--debug", request.debug, "Take debugger commands from standard input")
          ->excludes(trace);
  auto* profile =
      app.add_option("--profile", request.profile,
                     "Write the cycles of each function and line, for callgrind's tools")
          ->option_text("FILE")
          ->excludes(trace, debugger);
  app.add_flag("--stats", request.stats, "End standard error with cycles=TIMED total=ALL");
  if (!parse_command_line(app, argc, argv)) return std::nullopt;
  settings.nmi.seed = settings.irq.seed;
  if (profile->count() != 0 && request.profile.empty()) throw UsageError("--profile needs a file");
  for (const std::string& input : {request.path, debug::info_path_for(request.path)}) {
    if (std::error_code ignored; std::filesystem::equivalent(request.profile, input, ignored))
      throw UsageError(fmt::format("the profile would overwrite '{}'", input));
  }
  return request;
}

// A trace is of use without the source too.
static sim::SourceMap source_map_for(const Request& request, std::string_view file) {
  try {
    if (auto info = sim::find_debug_info(request.path, file))
      return sim::SourceMap(std::move(*info));
  } catch (const InputError& error) {
    if (!request.trace) throw;
    fmt::print(stderr, "{}: warning: {}\n", kName, error.what());
  }
  if (!request.trace)
    fmt::print(stderr, "{}: note: for names and lines, build with xcc -g\n", kName);
  return sim::SourceMap();
}

// Nothing if the debugger is left while the program could still run.
static std::optional<sim::Outcome> run(const Request& request, const Image& image,
                                       const std::optional<sim::SourceMap>& map) {
  if (!map) return sim::run_program(image, request.settings);
  if (request.debug) {
    sim::Settings settings = request.settings;
    settings.input = nullptr;
    return sim::run_debugger(image, settings, *map, sim::standard_console());
  }
  const auto computer = sim::computer_for(image, request.settings);
  if (request.trace) return sim::run_traced(*computer, *map, stderr);
  const sim::Profile profile = sim::run_profiled(*computer, *map, request.path);
  std::fflush(stdout);
  fmt::print(stderr, "{}", profile.table);
  write_file(request.profile, profile.callgrind);
  return profile.outcome;
}

static int simulate(Request request) {
  // A call of the system for each line would take most of the time.
  if (request.trace && isatty(STDERR_FILENO) == 0) std::setvbuf(stderr, nullptr, _IOFBF, BUFSIZ);
  Image image;
  std::optional<sim::SourceMap> map;
  try {
    const std::string file = read_file(request.path);
    image = sim::read_program(file, request.path);
    for (const std::string& port : request.ports)
      request.settings.ports.push_back(sim::parse_port(port));
    if (request.trace || request.debug || !request.profile.empty())
      map = source_map_for(request, file);
  } catch (const InputError& error) {
    fmt::print(stderr, "{}: error: {}\n", kName, error.what());
    return kWrongUsage;
  }

  const sim::Outcome outcome = run(request, image, map).value_or(sim::Outcome{});
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
    throw InputError("cannot write the program's output");
  if (!outcome.reason.empty()) fmt::print(stderr, "{}: {}\n", kName, outcome.reason);
  if (request.stats)
    fmt::print(stderr, "cycles={} total={}\n", outcome.timed_cycles, outcome.total_cycles);
  if (outcome.end == sim::Outcome::End::exited) return outcome.status;
  return outcome.end == sim::Outcome::End::cycle_limit ? kCycleLimitStatus : kCrashStatus;
}

int main(int argc, char** argv) {
  return run_tool(kName, [&] {
    std::optional<Request> request = parse(argc, argv);
    return request ? simulate(std::move(*request)) : kSuccess;
  });
}
