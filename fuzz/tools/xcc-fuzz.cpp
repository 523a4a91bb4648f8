// The command line of xcc-fuzz.
#include <fmt/core.h>

#include "fuzz/campaign/commands.h"
#include "fuzz/generators/generators.h"
#include "fuzz/mutation/command.h"
#include "fuzz/oracles/loading.h"
#include "fuzz/suite/suite.h"
#include "semantics/support/command_line.h"
#include "sim/machine/flags.h"

using namespace xcc;
using namespace xcc::fuzz;

namespace {

constexpr const char* kName = "xcc-fuzz";
using Strings = std::vector<std::string>;

// Declares the options of a subcommand.
struct Subcommand {
  CLI::Option* option(const char* name, auto& value, const char* text, const std::string& help) {
    return app.add_option(name, value, help)->option_text(text)->allow_extra_args(false);
  }

  // Its help ends with the value that it has now.
  void number(const char* name, auto& value, const char* help, int64_t least,
              int64_t most = INT32_MAX) {
    option(name, value, "N", fmt::format("{} ({})", help, value))->check(CLI::Range(least, most));
  }

  // Unlike CLI11's own flags, it leaves the setting alone when it is not given.
  void setter(const char* name, auto& setting, auto value, const char* help) {
    app.add_flag_callback(name, [&setting, value] { setting = value; }, help);
  }

  void repeated(const char* name, const char* text, const char* help,
                const std::function<void(const Strings&)>& take) {
    app.add_option_function<Strings>(name, take, help)->option_text(text)->allow_extra_args(false);
  }

  CLI::Option* folder(std::string& folder, const char* help = "The campaign's folder") {
    folder = "xcc-findings";
    return option("--dir", folder, "DIR", fmt::format("{} ({})", help, folder));
  }

  void jobs(unsigned& jobs) {
    jobs = count_cores();
    option("-j,--jobs", jobs, "N", "How many processes (one a core)")->check(CLI::Range(1, 1024));
  }

  void seeds(std::optional<SeedRange>& seeds, const char* help) {
    repeated("--seeds", "A..B", help, [&](const Strings& given) {
      if (given.size() > 1) throw UsageError("--seeds takes one range");
      seeds = parse_seed_range(given.at(0));
    });
  }

  void generators(Strings& names) {
    option("--generators", names, "A,B,...",
           "The seeds take these in turn (" + CLI::detail::join(names) + ")")
        ->delimiter(',')
        ->check(CLI::IsMember(generator_names()));
  }

  void limits(Limits& limits) {
    number("--timeout", limits.seconds, "Processor seconds after which a build is a hang", 1);
    number("--max-steps", limits.steps, "Interpreter steps after which a program is skipped", 1,
           kMostInterpreterSteps);
  }

  void loads(Flags& flags) {
    repeated("--load-pass", "LIB", "Add a library's passes, as in xcc",
             [&](const Strings& libraries) {
               std::ranges::copy(flags_to_load(libraries), std::back_inserter(flags));
             });
  }

  void run_flags(Flags& flags) {
    for (const sim::RunFlag& flag : sim::run_flags()) {
      repeated(flag.name.c_str(), flag.value_text.c_str(), flag.help.c_str(),
               [&flags, name = flag.name + "="](const Strings& values) {
                 for (const std::string& value : values) flags.push_back(name + value);
               });
    }
  }

  // The first program is the file, and all else that is not the subcommand's own goes to xcc.
  CLI::Option* input(TriageCommand& input) {
    app.allow_extras()->validate_positionals()->footer(
        "Further arguments, such as -O2, --layout FILE, --validate, --avr or more inputs, choose "
        "the "
        "build.");
    app.parse_complete_callback([&command = app, &flags = input.flags] {
      std::ranges::copy(command.remaining(), std::back_inserter(flags));
      std::erase(flags, "--");
    });
    limits(input.limits);
    loads(input.flags);
    run_flags(input.flags);
    return option("FILE", input.path, " ", "A program: .c, .xc, .ir or .mir")
        ->check([](const std::string& path) { return names_program(path) ? "" : "not a program"; });
  }

  CLI::App& app;
};

void declare_run(Subcommand command, RunCommand& run) {
  Plan& plan = run.plan;
  command.seeds(run.seeds, "Both ends are included; without this it runs until stopped");
  command.option("--shard", run.shard, "I/N", "Only the Ith of N parts of the seeds");
  command.folder(run.campaign.folder);
  command.jobs(run.campaign.jobs);
  command.generators(plan.generators);
  command.setter("--validate", plan.validate_every, 1U, "Prove every build too");
  command.option("--validate-every", plan.validate_every, "N", "Do so for one program in N");
  command
      .option("--validate-from", plan.limits.lowest_validated, "N",
              "Prove only this level and those above")
      ->check(CLI::Range(0, 3));
  command.setter("--avr", run.avr_every, 1U, "Compare every program with avr-gcc");
  command.setter("--no-avr", run.avr_every, 0U, "Compare none");
  command.option("--avr-every", run.avr_every, "N", "Compare one in N (4, where it is installed)");
  command.option("--baseline", run.baseline, "DIR", "Hold cycles to those of this campaign");
  command.setter("--reduce", run.reduces, true, "Reduce each new bug, as without --seeds");
  command.setter("--no-reduce", run.reduces, false, "Reduce none");
  command.app.add_flag("--stop-at-first", run.campaign.stops_at_first_bug,
                       "Stop at a finding other than slowness");
  command.limits(plan.limits);
  command.loads(plan.loads);
}

void declare_status(Subcommand command, FolderCommand& status) {
  command.folder(status.folder);
  command.app.add_flag("--json", status.is_json, "For scripts");
}

void declare_report(Subcommand command, FolderCommand& report) {
  command.folder(report.folder);
  command.option("-o,--output", report.output, "FILE", "The HTML file to write")->required();
}

void declare_merge(Subcommand command, FolderCommand& merge) {
  command.folder(merge.folder);
  command.app.add_option("OTHER", merge.others, "The folders of the others")
      ->option_text("...")
      ->required();
}

void declare_generate(Subcommand command, GenerateCommand& generate) {
  command.option("SEED", generate.seed, " ", "A number")->required();
  command.generators(generate.plan.generators);
}

void declare_triage(Subcommand command, TriageCommand& triage) {
  command.input(triage)->required();
  command.app.add_flag(
      "--bisect", triage.is_for_git_bisect,
      "For `git bisect run`: only check, and exit with 125 if that cannot be done");
}

void declare_reduce(Subcommand command, ReduceCommand& reduce) {
  CLI::Option* file = command.input(reduce.input);
  command.folder(reduce.folder, "Without FILE, the campaign's folder")->excludes(file);
  CLI::Option* output =
      command.option("-o,--output", reduce.output, "FILE", "The result (NAME.reduced.c)")
          ->needs(file);
  command
      .option("--save", reduce.regression, "NAME", "Write it to fixtures/regressions, as a test")
      ->needs(file)
      ->excludes(output);
  command.number("--seconds", reduce.reduction.seconds, "For C-Vise; 0 only deletes statements", 0);
  command.jobs(reduce.reduction.jobs);
}

// Only C-Vise calls it, so the help leaves it out.
void declare_same_fault(Subcommand command, Strings& paths) {
  command.app.group("")->add_option("PATHS", paths)->expected(2)->required();
}

void declare_suite(Subcommand command, Suite& suite) {
  std::map<std::string, Level> levels;
  for (const Level level : kLevels) levels.emplace(name_of(level).substr(2), level);
  command.option("DIR", suite.folder, " ", "Each .c file there is a program")->required();
  command.option("-O,--levels", suite.levels, "LEVEL", "Such as -O0 -O3 (all)")
      ->delimiter(',')
      ->transform(CLI::CheckedTransformer(levels));
  command.option("--skip", suite.skip_list, "FILE", "The skip list (DIR/skip.txt)");
  command.option("-I", suite.frontend.include_paths, "DIR", "Where else to look for headers");
  command.repeated("-D", "NAME[=VALUE]", "Define a macro", [&](const Strings& macros) {
    for (const std::string& macro : macros) suite.frontend.macros.push_back({macro});
  });
  command.app.add_flag("--validate", suite.validate, "Prove each build, with nothing rolled back");
  command.loads(suite.loads);
  command.jobs(suite.jobs);
  command.number("--timeout", suite.seconds, "Processor seconds for each build and its run", 1);
  command.number("--max-cycles", suite.max_cycles, "For each run", 1, INT64_MAX);
}

void declare_mutate(Subcommand command, MutationCommand& mutate) {
  command.app.add_option("FILE", mutate.paths, "C programs, one to a file")->option_text("...");
  command.seeds(mutate.csmith_seeds, "Csmith programs to use as well");
  command.number("--count", mutate.plan.count, "How many mutants to make", 1, 1'000'000);
  command.number("--seed", mutate.plan.seed, "Picks the mutants", 0, INT64_MAX);
  command.option("--stage", mutate.plan.only_stage, "NAME", "Only this row of the table");
  command.folder(mutate.folder, "Where holes are saved");
  command.app.add_flag("--accept-all", mutate.plan.accepts_everything,
                       "Take every mutant as proved, to see how many the runs catch");
  command.loads(mutate.plan.loads);
}

int fuzz_command(int argc, char** argv) {
  CLI::App app("Tests xcc on random programs.", kName);
  app.require_subcommand(1);
  std::map<const CLI::App*, std::function<int()>> actions;
  const auto add = [&]<class Settings>(const char* name, void (*declare)(Subcommand, Settings&),
                                       auto action, const char* help) {
    const auto settings = std::make_shared<Settings>();
    CLI::App* command = app.add_subcommand(name, help);
    declare({*command}, *settings);
    actions[command] = [settings, action] { return action(*settings); };
  };
  const auto reduce = [](const ReduceCommand& given) {
    return given.input.path.empty() ? reduce_campaign(given) : run_reduce(given);
  };
  const auto same_fault = [](const Strings& paths) {
    return has_same_fault(paths[0], paths[1]) ? 0 : 1;
  };
  const auto suite = [](const Suite& given) { return run_suite(given, std::cout); };

  add("run", declare_run, run_seeds, "Start or resume a campaign");
  add("status", declare_status, show_status, "Show a campaign's progress");
  add("report", declare_report, write_report, "Write a campaign's page");
  add("merge", declare_merge, merge, "Add other campaigns to this one");
  add("generate", declare_generate, generate, "Print the program of a seed");
  add("triage", declare_triage, run_triage, "Find the pass that breaks a program");
  add("reduce", declare_reduce, reduce, "Shrink a failing program, or the bugs of a campaign");
  add("same-fault", declare_same_fault, same_fault, "C-Vise's test");
  add("suite", declare_suite, suite, "Run a folder of self-checking C programs");
  add("mutate", declare_mutate, run_mutation,
      "Spoil the compiler's steps, and run each mutant that is proved");
  return parse_command_line(app, argc, argv) ? actions.at(app.get_subcommands().front())()
                                             : kSuccess;
}

}  // namespace

int main(int argc, char** argv) {
  return run_tool(kName, [&] { return fuzz_command(argc, argv); });
}
