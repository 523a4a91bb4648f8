#include "fuzz/campaign/commands.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <csignal>
#include <filesystem>
#include <iostream>

#include "compiler/pipeline/pass.h"
#include "fuzz/campaign/report_page.h"
#include "fuzz/campaign/store.h"
#include "fuzz/oracles/avr.h"
#include "fuzz/oracles/loading.h"
#include "semantics/support/error.h"
#include "semantics/support/files.h"
#include "semantics/support/workspace.h"

namespace xcc::fuzz {

using Detail = Status::Detail;

// The AVR costs as much as all of xcc's builds, and only it can see a fault in the front end.
static constexpr unsigned kUsualAvrEvery = 4;
static constexpr unsigned kSecondsToWaitWithAnEnd = 10;

static void need(const std::string& tool) {
  if (!find_tool(tool)) throw InputError(fmt::format("'{}' is not installed", tool));
}

static auto reducer(const Plan& plan, unsigned seconds) {
  if (seconds > 0) need("cvise");
  return [&plan, seconds](const Finding& example) {
    return reduce_example(example, plan, {.seconds = seconds});
  };
}

// Runs it for a user, who can stop it, and prints the summary.
static Status attend(Campaign& campaign, Detail detail) {
  campaign.is_stopped = watch_for_stop();
  campaign.is_on_terminal = isatty(STDERR_FILENO) != 0;
  std::signal(SIGXFSZ, SIG_IGN);  // so that a limit on the size of files acts as a full disk
  run_campaign(campaign, std::cerr);
  Status status(campaign.folder, detail);
  write_file("-", describe(status));
  return status;
}

// That a campaign finds nothing says little about a pass that seldom fires.
static void show_loaded_passes(const Flags& loads, const Status& status) {
  const Options options = options_with(loads);
  for (const Pass* pass : options.loaded_passes) {
    int64_t changed = 0;
    for (const auto& entry : status.counts(topic::kGenerators))
      changed += status.count(topic::kFiredIn + entry.first, std::string(pass->name));
    write_file("-", fmt::format("  {} changed by {}\n", changed, pass->name));
  }
}

int run_seeds(RunCommand command) {
  Plan& plan = command.plan;
  plan.avr_every = command.avr_every.value_or(is_avr_installed() ? kUsualAvrEvery : 0);
  if (plan.avr_every != 0) std::ranges::for_each(std::array{"avr-gcc", "simavr"}, need);
  if (std::ranges::count(plan.generators, "csmith") != 0) need("csmith");

  Campaign& campaign = command.campaign;
  campaign.plan = describe(plan);
  if (!command.baseline.empty()) {
    plan.baseline = Store(command.baseline).cycles();
    campaign.plan += "; baseline " + std::filesystem::canonical(command.baseline).string();
  }
  if (command.reduces.value_or(!command.seeds))
    campaign.reduce =
        reducer(plan, command.reduces || find_tool("cvise") ? Reduction().seconds : 0);
  const SeedRange seeds = command.seeds.value_or(SeedRange{});
  campaign.seeds = command.shard.empty() ? seeds : shard_of(seeds, command.shard);
  campaign.seconds_to_wait_for_disk = command.seeds ? kSecondsToWaitWithAnEnd : UINT_MAX;
  campaign.judge = [&](uint32_t seed) { return judge_seed(plan, seed); };

  const Status status = attend(campaign, plan.loads.empty() ? Detail::outcomes : Detail::totals);
  show_loaded_passes(plan.loads, status);
  return status.causes.empty() ? kSuccess : kBadInput;
}

int reduce_campaign(const ReduceCommand& command) {
  const Plan plan{.limits = command.input.limits, .loads = loads_in(command.input.flags)};
  if (command.input.flags != plan.loads)
    throw UsageError("give a .c, .xc, .ir or .mir file and its flags, or a campaign with --dir");
  const Store must_exist(command.folder);
  Campaign campaign{.folder = command.folder,
                    .jobs = command.reduction.jobs,
                    .reduce = reducer(plan, command.reduction.seconds)};
  const Status status = attend(campaign, Detail::outcomes);
  return std::ranges::any_of(status.causes, awaits_reduction, &Cause::example) ? kBadInput
                                                                               : kSuccess;
}

int show_status(const FolderCommand& command) {
  write_file("-", command.is_json ? write_json(Status(command.folder, Detail::totals))
                                  : describe(Status(command.folder, Detail::outcomes)));
  return kSuccess;
}

int write_report(const FolderCommand& command) {
  write_file(command.output, write_report_page(Status(command.folder, Detail::timeline)));
  return kSuccess;
}

int merge(const FolderCommand& command) {
  merge_campaigns(command.folder, command.others);
  return show_status(command);
}

int generate(const GenerateCommand& command) {
  const auto [seed, last] = parse_seed_range(command.seed);
  if (seed != last) throw UsageError("generate takes one seed");
  const std::optional<Case> program = case_of(command.plan, seed);
  if (!program) throw InputError(fmt::format("the generator fails on seed {}", seed));
  write_file("-", write_case(*program));
  return kSuccess;
}

}  // namespace xcc::fuzz
