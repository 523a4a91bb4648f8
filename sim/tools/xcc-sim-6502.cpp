// xcc-sim-6502: runs a program, plainly or under the trace, the debugger or the profiler.
#include <fmt/core.h>
#include <unistd.h>

#include "semantics/support/command_line.h"
#include "semantics/support/files.h"
#include "semantics/support/identity.h"
#include "sim/debug/profile.h"
#include "sim/debug/terminal.h"
#include "sim/debug/trace.h"
#include "sim/machine/flags.h"
#include "sim/machine/programs.h"

using namespace xcc;

static constexpr const char* kName = "xcc-sim-6502";
static constexpr int kCycleLimitStatus = 124, kCrashStatus = 70;

static void add_run_flags(CLI::App& app, sim::Settings& settings) {
  for (const sim::RunFlag& flag : sim::run_flags()) {
    const auto apply = [&settings, flag](const std::string& value) { flag.apply(settings, value); };
    CLI::Option* option = app.add_option(flag.name)
                              ->description(flag.help)
                              ->option_text(flag.value_text)
                              ->each(apply);
    if (flag.is_repeatable) option->take_all();
  }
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
  app.add_option("IMAGE", request.path, "The program")->required();
  add_run_flags(app, request.settings);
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
  if (profile->count() != 0 && request.profile.empty()) throw UsageError("--profile needs a file");
  refuse_overwriting({request.path, debug::info_path_for(request.path)}, {request.profile});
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

static int simulate(const Request& request) {
  // A call of the system for each line would take most of the time.
  if (request.trace && isatty(STDERR_FILENO) == 0) std::setvbuf(stderr, nullptr, _IOFBF, BUFSIZ);
  Image image;
  std::optional<sim::SourceMap> map;
  try {
    const std::string file = read_file(request.path);
    image = sim::read_program(file, request.path);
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
    return request ? simulate(*request) : kSuccess;
  });
}
