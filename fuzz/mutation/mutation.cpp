#include "fuzz/mutation/mutation.h"

#include <fmt/core.h>

#include <algorithm>
#include <ostream>
#include <ranges>

#include "fuzz/mutation/steps.h"
#include "fuzz/oracles/loading.h"
#include "semantics/support/error.h"

namespace xcc::fuzz {
namespace {

// Steps are large, so each stage keeps an even sample of them: one for this many mutants in all.
constexpr size_t kMutantsPerSample = 600;
constexpr size_t kSamplesOfALoneStage = 64;
// A function can be too small for most changes.
constexpr int kMostTries = 200;
// A mutant that has lost a cut can keep the checker busy for minutes before it is refused.
const verifier::Settings kImpatient{
    .budget = 100'000, .seeks_counterexample = false, .most_paths = 40};

struct Sample {
  std::string place;
  std::unique_ptr<Step> step;
};

struct Stage {
  std::string name;
  size_t steps_seen = 0;
  std::vector<Sample> samples;
};

std::vector<Stage> sample_steps(const std::vector<Subject>& subjects, const MutationPlan& plan) {
  const size_t room =
      plan.only_stage.empty() ? 2 + plan.count / kMutantsPerSample : kSamplesOfALoneStage;
  const Target target = builtin_target("atari");
  Options options = options_with(plan.loads);
  options.validation = Validation::on;
  Dice dice(plan.seed);
  std::vector<Stage> stages;
  for (const Subject& subject : subjects) {
    for (const Level level : std::views::reverse(kLevels)) {
      const auto offer = [&](std::string_view name, const std::string& function, const auto& keep) {
        if (!plan.only_stage.empty() && name != plan.only_stage) return;
        auto stage = std::ranges::find(stages, name, &Stage::name);
        if (stage == stages.end()) stage = stages.insert(stage, {std::string(name)});
        const size_t slot =
            ++stage->steps_seen <= room ? stage->steps_seen - 1 : dice.below(stage->steps_seen);
        if (slot >= room) return;
        stage->samples.resize(std::min(stage->steps_seen, room));
        stage->samples[slot] = {fmt::format("{} at {}{}{}", subject.name, name_of(level),
                                            function.empty() ? "" : ", in ", function),
                                keep()};
      };
      options.level = level;
      walk_build(subject.module, options, target, offer);
    }
  }
  return stages;
}

std::optional<std::string> spoil(Step& step, Dice& dice) {
  for (int tries = 0; tries < kMostTries; ++tries) {
    step.restore();
    try {
      return step.spoil(dice);
    } catch (const NoChoice&) {
      continue;
    }
  }
  return std::nullopt;
}

class Trials {
 public:
  Trials(const MutationPlan& plan, MutationReport& report, std::ostream& log)
      : plan_(plan), report_(report), log_(log), dice_(plan.seed << 8 | report.stages.size()) {}

  void run(Stage stage, size_t count) {
    report_.stages.push_back({stage.name});
    // The mutants of a step that is not proved itself would be refused for nothing.
    std::erase_if(stage.samples, [&](const Sample& sample) {
      sample.step->restore();
      return !accepts(*sample.step);
    });
    for (size_t i = 0; i < count && !stage.samples.empty(); ++i)
      try_mutant(stage.samples[i % stage.samples.size()]);
    const Tally& tally = report_.stages.back();
    log_ << fmt::format("{}: {} made, {} proved\n", stage.name, tally.made, tally.proved)
         << std::flush;
  }

 private:
  bool accepts(Step& step) { return plan_.accepts_everything || step.is_proved(verifier_); }

  void try_mutant(const Sample& sample) {
    const std::optional<std::string> change = spoil(*sample.step, dice_);
    if (!change) return;
    Tally& tally = report_.stages.back();
    ++tally.made;
    try {
      if (!accepts(*sample.step)) return;
    } catch (const std::exception& error) {
      return note_hole(sample, *change, fmt::format("the checker threw: {}", error.what()));
    }
    const auto comparison = sample.step->run(dice_);
    if (!comparison) return;
    ++tally.proved;
    tally.runs += comparison->runs;
    tally.unrun += comparison->runs == 0 && !comparison->difference;
    if (!comparison->difference) return;
    ++tally.different;
    if (!plan_.accepts_everything) note_hole(sample, *change, *comparison->difference);
  }

  void note_hole(const Sample& sample, const std::string& change, const std::string& evidence) {
    Hole hole{.description = fmt::format("{} on {} ({}): {}", report_.stages.back().stage,
                                         sample.place, change, evidence),
              .mutant = sample.step->show()};
    sample.step->restore();
    hole.right = sample.step->show();
    log_ << fmt::format("hole {}: {}\n", report_.holes.size() + 1, hole.description) << std::flush;
    report_.holes.push_back(std::move(hole));
  }

  const MutationPlan& plan_;
  MutationReport& report_;
  std::ostream& log_;
  Dice dice_;
  verifier::Verifier verifier_{kImpatient};
};

}  // namespace

Tally MutationReport::total() const {
  Tally sum{"total"};
  for (const Tally& tally : stages) {
    for (const auto count :
         {&Tally::made, &Tally::proved, &Tally::different, &Tally::unrun, &Tally::runs})
      sum.*count += tally.*count;
  }
  return sum;
}

MutationReport run_mutants(const std::vector<Subject>& subjects, const MutationPlan& plan,
                           std::ostream& log) {
  std::vector<Stage> stages = sample_steps(subjects, plan);
  if (stages.empty())
    throw UsageError(fmt::format("these programs have no step of a stage '{}'", plan.only_stage));
  MutationReport report;
  for (Stage& stage : stages)
    Trials(plan, report, log)
        .run(std::move(stage), (plan.count + stages.size() - 1) / stages.size());
  return report;
}

std::string describe(const MutationReport& report) {
  constexpr std::string_view kRow = "{:<22} {:>6} {:>8} {:>6} {:>7} {:>7} {:>20}\n";
  std::string table = fmt::format(kRow, "stage", "made", "rejected", "proved", "runs", "not run",
                                  "proved and different");
  const auto add_row = [&](const Tally& tally) {
    table += fmt::format(kRow, tally.stage, tally.made, tally.made - tally.proved, tally.proved,
                         tally.runs, tally.unrun, tally.different);
  };
  std::ranges::for_each(report.stages, add_row);
  add_row(report.total());
  return table;
}

}  // namespace xcc::fuzz
