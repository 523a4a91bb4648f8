#include <sched.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <filesystem>
#include <iostream>

#include "compiler/pipeline/order/loading.h"
#include "fuzz/campaign/commands.h"
#include "fuzz/campaign/report_page.h"
#include "fuzz/generators/generators.h"
#include "fuzz/mutation/command.h"
#include "fuzz/suite/suite.h"
#include "fuzz/triage/commands.h"
#include "semantics/support/command_line.h"
#include "semantics/support/files.h"

using namespace xcc;
using namespace xcc::fuzz;

static constexpr const char* kName = "xcc-fuzz";
static constexpr const char* kFolder = "xcc-findings";

// The first signal ends the campaign with its summary. A second one ends the process.
static std::function<bool()> watch_for_stop() {
  static std::atomic<bool> is_stopped = false;
  struct sigaction action{};
  action.sa_handler = [](int) { is_stopped = true; };
  action.sa_flags = SA_RESETHAND | SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
  return [] { return is_stopped.load(); };
}

// Those that this process may use, which under Slurm are not all of the machine's.
static unsigned count_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

// What each subcommand does once the command line is read, by its name.
using Actions = std::map<std::string, std::function<int()>>;

template <class Settings>
static std::pair<CLI::App&, Settings&> add_command(CLI::App& app, Actions& actions,
                                                   const char* name, const char* help,
                                                   int (*action)(Settings&)) {
  const auto settings = std::make_shared<Settings>();
  actions[name] = [settings, action] { return action(*settings); };
  return {*app.add_subcommand(name, help), *settings};
}

// Unlike CLI11's own flags, it leaves the setting alone when it is not given.
static void add_switch(CLI::App& command, const char* name, auto& setting, auto value,
                       const char* help) {
  command.add_flag_callback(name, [&setting, value] { setting = value; }, help);
}

static CLI::Option* add_folder(CLI::App& command, std::string& folder) {
  return command.add_option("--dir", folder = kFolder, "The campaign's folder")
      ->capture_default_str();
}

static void add_jobs(CLI::App& command, auto& jobs) {
  command
      .add_option("-j,--jobs", jobs = count_cores(), "How many processes; one a core by default")
      ->option_text("N")
      ->check(CLI::Range(1, 1024));
}

static void add_seeds(CLI::App& command, std::optional<SeedRange>& seeds, const std::string& help) {
  command
      .add_option_function<std::string>(
          "--seeds", [&](const std::string& text) { seeds = parse_seed_range(text); }, help)
      ->option_text("A..B");
}

static void add_generators(CLI::App& command, Plan& plan) {
  command.add_option("--generators", plan.generators, "The seeds take these in turn")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->capture_default_str()
      ->check(CLI::IsMember(generator_names()));
}

static void add_limits(CLI::App& command, Limits& limits) {
  command
      .add_option("--timeout", limits.seconds, "Processor seconds after which a build is a hang")
      ->capture_default_str()
      ->check(CLI::Range(1, 86'400));
  command
      .add_option("--max-steps", limits.steps, "Interpreter steps after which a program is skipped")
      ->capture_default_str()
      ->check(CLI::Range(int64_t{1}, int64_t{1'000'000'000'000}));
}

using Libraries = std::vector<std::string>;

// They are loaded at once, so that a bad one is reported as such, and not as a finding.
static void add_libraries(CLI::App& command,
                          const std::function<void(const Libraries&, const Options&)>& take) {
  const auto load = [take](const Libraries& libraries) {
    Options options;
    arrange_passes(options, libraries);
    take(libraries, options);
  };
  command.add_option_function<Libraries>("--load-pass", load, "Add a library's passes, as in xcc")
      ->option_text("LIB")
      ->allow_extra_args(false);
}

// Reduction runs in another folder, and flags are stored with spaces between them.
static void add_load_flags(CLI::App& command, Flags& flags) {
  add_libraries(command, [&](const Libraries& libraries, const Options&) {
    for (const std::string& library : libraries) {
      const std::string path = std::filesystem::absolute(library);
      if (path.find_first_of(" \t\r\n") != std::string::npos)
        throw UsageError("the path of a library cannot have a space, as '" + path + "' does");
      flags.push_back(std::string(kLoadFlag) + path);
    }
  });
}

static Campaign& attend(Campaign& campaign) {
  campaign.is_stopped = watch_for_stop();
  campaign.is_on_terminal = isatty(STDERR_FILENO) != 0;
  std::signal(SIGXFSZ, SIG_IGN);
  return campaign;
}

static void add_run(CLI::App& app, Actions& actions) {
  const auto [command, run] = add_command<RunCommand>(
      app, actions, "run", "Start or resume a campaign", [](RunCommand& given) {
        attend(given.campaign);
        return run_seeds(given, std::cout, std::cerr);
      });
  add_seeds(command, run.seeds, "Both ends are included; without this it runs until stopped");
  command.add_option("--shard", run.shard, "Only the Ith of N parts of the seeds")
      ->option_text("I/N");
  add_folder(command, run.campaign.folder);
  add_jobs(command, run.campaign.jobs);
  add_generators(command, run.plan);
  add_switch(command, "--validate", run.plan.validate_every, 1U, "Prove every build too");
  command.add_option("--validate-every", run.plan.validate_every, "Do so for one program in N");
  command
      .add_option("--validate-from", run.plan.limits.lowest_validated,
                  "Prove only this level and those above")
      ->option_text("N")
      ->check(CLI::Range(0, 3));
  add_switch(command, "--avr", run.avr_every, 1U, "Compare every program with avr-gcc");
  add_switch(command, "--no-avr", run.avr_every, 0U, "Compare none");
  command.add_option("--avr-every", run.avr_every, "One in N; 4 by default, where it is installed");
  command.add_option("--baseline", run.baseline, "Hold cycles to those of this campaign")
      ->option_text("DIR");
  add_switch(command, "--reduce", run.reduces, true, "Reduce each new bug, as without --seeds");
  add_switch(command, "--no-reduce", run.reduces, false, "Reduce none");
  command.add_flag("--stop-at-first", run.campaign.stops_at_first_bug,
                   "Stop at a finding other than slowness");
  add_limits(command, run.plan.limits);
  add_load_flags(command, run.plan.loads);
}

struct Query {
  std::string folder, output;
  std::vector<std::string> others;
  bool is_json = false;

  Status status() const { return Status(Store(folder, Store::If::missing_fail).load()); }

  int print() const {
    write_file("-", is_json ? write_json(status()) : describe(status()));
    return kSuccess;
  }
};

static void add_queries(CLI::App& app, Actions& actions) {
  const auto [status, asked] =
      add_command<Query>(app, actions, "status", "Show a campaign's progress",
                         [](Query& given) { return given.print(); });
  add_folder(status, asked.folder);
  status.add_flag("--json", asked.is_json, "For scripts");

  const auto [report, page] = add_command<Query>(
      app, actions, "report", "Write a campaign's page", [](Query& given) -> int {
        write_file(given.output, write_report_page(given.status()));
        return kSuccess;
      });
  add_folder(report, page.folder);
  report.add_option("-o,--output", page.output, "An HTML file")->required();

  const auto [merge, merged] = add_command<Query>(
      app, actions, "merge", "Add other campaigns to this one", [](Query& given) {
        merge_campaigns(given.folder, given.others);
        return given.print();
      });
  add_folder(merge, merged.folder);
  merge.add_option("OTHER", merged.others, "The folders of the others")->required();
}

struct Generation {
  Plan plan;
  std::string seed;
};

static void add_generate(CLI::App& app, Actions& actions) {
  const auto [command, generation] = add_command<Generation>(
      app, actions, "generate", "Print the program of a seed", [](Generation& given) -> int {
        const auto [first, last] = parse_seed_range(given.seed);
        if (first != last) throw UsageError("generate takes one seed");
        write_file("-", generate(given.plan, first));
        return kSuccess;
      });
  command.add_option("SEED", generation.seed)->required();
  add_generators(command, generation.plan);
}

// What follows the file and is none of the subcommand's own goes to xcc.
static CLI::Option* add_input(CLI::App& command, TriageCommand& input) {
  command.allow_extras();
  command.footer(
      "Further arguments, such as -O2, -I DIR, --validate, --avr or more sources, choose the "
      "build.");
  command.parse_complete_callback([&] {
    std::ranges::copy(command.remaining(), std::back_inserter(input.flags));
    std::erase(input.flags, "--");
  });
  add_limits(command, input.limits);
  add_load_flags(command, input.flags);
  return command.add_option("FILE", input.path, "A program in C, .xc, IR or machine code");
}

static void add_triage(CLI::App& app, Actions& actions) {
  const auto [command, input] =
      add_command<TriageCommand>(app, actions, "triage", "Find the pass that breaks a program",
                                 [](TriageCommand& given) { return run_triage(given, std::cout); });
  add_input(command, input)->required();
  command.add_flag("--bisect", input.is_for_git_bisect,
                   "For `git bisect run`: only check, and exit with 125 if that cannot be done");
}

struct Reducing {
  ReduceCommand file;
  RunCommand all;
};

static void add_reduce(CLI::App& app, Actions& actions) {
  const auto [command, reducing] = add_command<Reducing>(
      app, actions, "reduce", "Shrink a failing program, or the bugs of a campaign",
      [](Reducing& given) {
        if (!given.file.input.path.empty()) return run_reduce(given.file, std::cout);
        given.all.plan.loads = loads_in(given.file.input.flags);
        if (given.file.input.flags != given.all.plan.loads)
          throw UsageError("flags for xcc need a file");
        attend(given.all.campaign).jobs = given.file.reduction.jobs;
        given.all.reduction.seconds = given.file.reduction.seconds;
        given.all.plan.limits = given.file.input.limits;
        return reduce_campaign(given.all, std::cout, std::cerr);
      });
  ReduceCommand& one = reducing.file;
  CLI::Option* file = add_input(command, one.input);
  add_folder(command, reducing.all.campaign.folder)->excludes(file);
  CLI::Option* output =
      command.add_option("-o,--output", one.output, "NAME.reduced.c by default")->needs(file);
  command.add_option("--save", one.regression, "Write it to fixtures/regressions, as a test")
      ->option_text("NAME")
      ->needs(file)
      ->excludes(output);
  command.add_option("--seconds", one.reduction.seconds, "For C-Vise; 0 only deletes statements")
      ->capture_default_str();
  add_jobs(command, one.reduction.jobs);

  using Paths = std::vector<std::string>;
  const auto [test, paths] =
      add_command<Paths>(app, actions, "same-fault", "C-Vise's test",
                         [](Paths& given) { return has_same_fault(given[0], given[1]) ? 0 : 1; });
  test.group("")->add_option("PATHS", paths)->expected(2)->required();
}

static void add_suite(CLI::App& app, Actions& actions) {
  const auto [command, suite] =
      add_command<Suite>(app, actions, "suite", "Run a folder of self-checking C programs",
                         [](Suite& given) -> int { return run_suite(given, std::cout); });
  std::map<std::string, Level> levels;
  for (const Level level : kLevels) levels.emplace(name_of(level).substr(2), level);
  command.add_option("DIR", suite.folder, "Each .c file there is a program")->required();
  command.add_option("-O,--levels", suite.levels, "Such as -O0 -O3; all by default")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->option_text("LEVEL")
      ->transform(CLI::CheckedTransformer(levels));
  command.add_option("--skip", suite.skip_list, "The skip list; DIR/skip.txt by default");
  command.add_option("-I", suite.frontend.include_paths, "Where else to look for headers")
      ->allow_extra_args(false);
  command
      .add_option_function<std::vector<std::string>>(
          "-D",
          [&frontend = suite.frontend](const std::vector<std::string>& macros) {
            for (const std::string& macro : macros) frontend.macros.push_back({macro});
          },
          "Define a macro")
      ->allow_extra_args(false);
  command.add_flag("--validate", suite.validate, "Prove each build, with nothing rolled back");
  add_libraries(command, [&options = suite.options](const Libraries&, const Options& loaded) {
    options = loaded;
  });
  add_jobs(command, suite.jobs);
  command.add_option("--timeout", suite.seconds, "Processor seconds for each build and its run")
      ->capture_default_str()
      ->check(CLI::Range(1, 86'400));
  command.add_option("--max-cycles", suite.max_cycles, "For each run")->capture_default_str();
}

static void add_mutate(CLI::App& app, Actions& actions) {
  const auto [command, mutation] = add_command<MutationCommand>(
      app, actions, "mutate", "Spoil the compiler's steps, and run each mutant that is proved",
      [](MutationCommand& given) -> int { return run_command(given, std::cout, std::cerr); });
  command.add_option("FILE", mutation.paths, "C programs, one to a file");
  add_seeds(command, mutation.csmith_seeds, "Csmith programs to use as well");
  command.add_option("--count", mutation.plan.count, "How many mutants to make")
      ->capture_default_str()
      ->check(CLI::Range(1, 1'000'000));
  command.add_option("--seed", mutation.plan.seed, "Picks the mutants")->capture_default_str();
  command.add_option("--stage", mutation.plan.only_stage, "Only this row of the table");
  add_folder(command, mutation.folder)->description("Where holes are saved");
  command.add_flag("--accept-all", mutation.plan.accepts_everything,
                   "Take every mutant as proved, to see how many the runs catch");
}

static int fuzz_command(int argc, char** argv) {
  CLI::App app("Tests xcc on random programs.", kName);
  app.require_subcommand(1);
  Actions actions;
  for (const auto add :
       {add_run, add_queries, add_generate, add_triage, add_reduce, add_suite, add_mutate})
    add(app, actions);
  if (!parse_command_line(app, argc, argv)) return kSuccess;
  return actions.at(app.get_subcommands().front()->get_name())();
}

int main(int argc, char** argv) {
  return run_tool(kName, [&] { return fuzz_command(argc, argv); });
}
