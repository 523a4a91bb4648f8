#include <atomic>
#include <csignal>
#include <iostream>

#include "fuzz/campaign/campaign.h"
#include "fuzz/csmith/csmith.h"
#include "fuzz/mutation/command.h"
#include "fuzz/suite/suite.h"
#include "semantics/support/command_line.h"

using namespace xcc;

static constexpr const char* kName = "xcc-fuzz";

// The first signal ends the campaign with its summary. A second one ends the process.
static std::function<bool()> watch_for_stop() {
  static std::atomic<bool> is_stopped = false;
  struct sigaction action{};
  action.sa_handler = [](int) { is_stopped = true; };
  action.sa_flags = SA_RESETHAND | SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
  return [] { return is_stopped.load(); };
}

static const CLI::App& add_suite(CLI::App& app, fuzz::Suite& suite) {
  CLI::App& command = *app.add_subcommand("suite", "Run a folder of self-checking C programs");
  command.add_option("DIR", suite.folder, "Each .c file there is a program")->required();
  command.add_option("-O,--levels", suite.levels, "Such as -O0 -O3; all by default")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::Range(0, 3));
  command.add_option("--skip", suite.skip_list, "The skip list; DIR/skip.txt by default");
  command.add_option("-I", suite.frontend.include_paths, "Where else to look for headers")
      ->allow_extra_args(false);
  command
      .add_option_function<std::vector<std::string>>(
          "-D",
          [&](const std::vector<std::string>& macros) {
            for (const std::string& macro : macros) suite.frontend.macros.push_back({macro});
          },
          "Define a macro")
      ->allow_extra_args(false);
  command.add_flag("--validate", suite.validate, "Prove each build, with nothing rolled back");
  command.add_option("-j,--jobs", suite.jobs, "How many builds at once")->check(CLI::Range(1, 256));
  command.add_option("--timeout", suite.seconds, "Seconds for each build and its run")
      ->capture_default_str()
      ->check(CLI::Range(1, 86'400));
  command.add_option("--max-cycles", suite.max_cycles, "For each run")->capture_default_str();
  return command;
}

static void add_seeds(CLI::App& command, auto& seeds, const std::string& help) {
  command
      .add_option_function<std::string>(
          "--seeds", [&](const std::string& text) { seeds = fuzz::parse_seed_range(text); }, help)
      ->option_text("A..B");
}

static const CLI::App& add_mutate(CLI::App& app, fuzz::MutationCommand& command) {
  CLI::App& mutate = *app.add_subcommand(
      "mutate", "Spoil the compiler's steps, and run each mutant that the checker proves");
  mutate.add_option("FILE", command.paths, "C programs, one to a file");
  add_seeds(mutate, command.csmith_seeds, "Csmith programs to use as well");
  mutate.add_option("--count", command.plan.count, "How many mutants to make")
      ->capture_default_str()
      ->check(CLI::Range(1, 1'000'000));
  mutate.add_option("--seed", command.plan.seed, "Picks the mutants")->capture_default_str();
  mutate.add_option("--stage", command.plan.only_stage, "Only this row of the table");
  mutate.add_option("--dir", command.folder, "Where holes are saved")->capture_default_str();
  mutate.add_flag("--accept-all", command.plan.accepts_everything,
                  "Take every mutant as proved, to see how many the runs catch");
  return mutate;
}

static int fuzz_command(int argc, char** argv) {
  fuzz::Checks checks;
  fuzz::Campaign campaign{
      .folder = "xcc-findings",
      .generate = fuzz::generate_with_csmith,
      .judge = [&](const std::string& source) { return fuzz::cross_check(source, checks); }};

  CLI::App app("Tests xcc on random programs.", kName);
  app.require_subcommand(1);
  CLI::App& run = *app.add_subcommand(
      "run", "Compare Csmith programs at every level and in the IR interpreter");
  add_seeds(run, campaign.seeds, "Both ends are included; without this it runs until stopped");
  run.add_option("--dir", campaign.folder, "Where findings are saved")->capture_default_str();
  run.add_option("-j,--jobs", campaign.jobs, "How many seeds to work on at once")
      ->option_text("N")
      ->check(CLI::Range(1, 1024));
  run.add_flag("--validate", checks.validate,
               "Prove each build; a step that is not proved is a finding");
  run.add_option("--validate-from", checks.lowest_validated,
                 "With --validate, prove only this level and those above")
      ->option_text("N")
      ->check(CLI::Range(0, 3));
  run.add_flag("--avr", checks.against_avr, "Also compare with avr-gcc on simavr");
  fuzz::Suite suite;
  const CLI::App& suite_command = add_suite(app, suite);
  fuzz::MutationCommand mutation{.folder = campaign.folder};
  const CLI::App& mutate = add_mutate(app, mutation);
  if (!parse_command_line(app, argc, argv)) return kSuccess;
  if (suite_command.parsed()) return fuzz::run_suite(suite, std::cout);
  if (mutate.parsed()) return fuzz::run_command(mutation, std::cout, std::cerr);

  campaign.is_stopped = watch_for_stop();
  const fuzz::Summary summary = fuzz::run_campaign(campaign, std::cerr);
  std::cout << describe(summary);
  return summary.with_findings == 0 ? kSuccess : kBadInput;
}

int main(int argc, char** argv) {
  return run_tool(kName, [&] { return fuzz_command(argc, argv); });
}
