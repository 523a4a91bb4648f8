#include <atomic>
#include <csignal>
#include <iostream>

#include "fuzz/campaign/campaign.h"
#include "fuzz/csmith/csmith.h"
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
  run.add_option_function<std::string>(
         "--seeds", [&](const std::string& text) { campaign.seeds = fuzz::parse_seed_range(text); },
         "Both ends are included; without this it runs until stopped")
      ->option_text("A..B");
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
  if (!parse_command_line(app, argc, argv)) return kSuccess;

  campaign.is_stopped = watch_for_stop();
  const fuzz::Summary summary = fuzz::run_campaign(campaign, std::cerr);
  std::cout << describe(summary);
  return summary.with_findings == 0 ? kSuccess : kBadInput;
}

int main(int argc, char** argv) {
  return run_tool(kName, [&] { return fuzz_command(argc, argv); });
}
