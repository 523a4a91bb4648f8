#include "fuzz/campaign/commands.h"

#include <fmt/core.h>

#include <algorithm>
#include <climits>

#include "fuzz/campaign/status.h"
#include "fuzz/oracles/avr.h"
#include "semantics/support/error.h"
#include "semantics/support/workspace.h"

namespace xcc::fuzz {

// The AVR costs as much as all of xcc's builds, and only it can see a fault in the front end.
static constexpr unsigned kUsualAvrEvery = 4;
static constexpr unsigned kSecondsToWaitWithAnEnd = 10;

static void need(const std::string& tool) {
  if (!find_tool(tool)) throw InputError(fmt::format("'{}' is not installed", tool));
}

static void set_up_reduction(RunCommand& command) {
  if (command.reduction.seconds > 0) need("cvise");
  command.campaign.reduce = [&](const Finding& example) {
    return reduce_example(example, command.plan, command.reduction);
  };
}

static Status finish(const Campaign& campaign, std::ostream& out, std::ostream& log) {
  run_campaign(campaign, log);
  Status status(Store(campaign.folder, Store::If::missing_fail).load());
  out << describe(status);
  return status;
}

int run_seeds(RunCommand command, std::ostream& out, std::ostream& log) {
  Plan& plan = command.plan;
  plan.avr_every = command.avr_every.value_or(is_avr_installed() ? kUsualAvrEvery : 0);
  if (plan.avr_every != 0) std::ranges::for_each(std::array{"avr-gcc", "simavr"}, need);
  if (std::ranges::count(plan.generators, "csmith") != 0) need("csmith");
  if (!command.baseline.empty())
    plan.baseline = Store(command.baseline, Store::If::missing_fail).load_cycles();
  if (!command.reduces && !find_tool("cvise")) command.reduction.seconds = 0;
  if (command.reduces.value_or(!command.seeds)) set_up_reduction(command);

  Campaign& campaign = command.campaign;
  const SeedRange seeds = command.seeds.value_or(SeedRange{});
  campaign.seeds = command.shard.empty() ? seeds : shard_of(seeds, command.shard);
  campaign.plan = describe(plan);
  campaign.seconds_to_wait_for_disk = command.seeds ? kSecondsToWaitWithAnEnd : UINT_MAX;
  campaign.judge = [&](uint32_t seed) { return judge_seed(plan, seed); };
  return finish(campaign, out, log).bugs.empty() ? kSuccess : kBadInput;
}

int reduce_campaign(RunCommand command, std::ostream& out, std::ostream& log) {
  const Store must_exist(command.campaign.folder, Store::If::missing_fail);
  set_up_reduction(command);
  finish(command.campaign, out, log);
  return kSuccess;
}

std::string generate(const Plan& plan, uint32_t seed) {
  const std::optional<Case> program = case_of(plan, seed);
  if (!program) throw InputError(fmt::format("the generator fails on seed {}", seed));
  return write_case(*program);
}

}  // namespace xcc::fuzz
