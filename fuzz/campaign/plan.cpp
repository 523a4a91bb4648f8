#include "fuzz/campaign/plan.h"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/pipeline/pass.h"
#include "compiler/support/digest.h"
#include "compiler/support/flags.h"
#include "fuzz/generators/generators.h"
#include "fuzz/oracles/loading.h"
#include "fuzz/triage/triage.h"
#include "semantics/support/files.h"

namespace xcc::fuzz {

static constexpr size_t kDigestSize = 16;

static const std::string& generator_of(const Plan& plan, uint32_t seed) {
  return plan.generators[seed % plan.generators.size()];
}

std::string describe(const Plan& plan) {
  std::string text = fmt::format("xcc " XCC_VERSION " ({}); generators {}; {} steps",
                                 build_digest().substr(0, kDigestSize),
                                 write_flags(plan.generators), plan.limits.steps);
  if (plan.avr_every != 0) text += fmt::format("; AVR for 1 in {}", plan.avr_every);
  if (plan.validate_every != 0) {
    text += fmt::format("; proof for 1 in {}, from {}", plan.validate_every,
                        name_of(plan.limits.lowest_validated));
  }
  for (const std::string& flag : plan.loads) {
    const std::string library = read_file(library_of(flag));
    text += fmt::format("; {} {}", flag, sha256(library).substr(0, kDigestSize));
  }
  return text;
}

// No schedule runs on random machine code, so a loaded pass gets a build of its own.
static void add_loaded_passes(const Flags& loads, Case& program) {
  program.shared_flags = loads;
  if (loads.empty() || extension_of(program.name) != ".mir") return;
  const Options options = options_with(loads);
  for (const Pass* pass : options.loaded_passes) {
    if (std::holds_alternative<MachinePass>(pass->run))
      program.builds.push_back({fmt::format("--pass={}", pass->name)});
  }
}

std::optional<Case> case_of(const Plan& plan, uint32_t seed) {
  std::optional<Case> program = generate_case(generator_of(plan, seed), seed);
  if (!program) return std::nullopt;
  const auto is_due = [&](unsigned every) {
    return every != 0 && seed / plan.generators.size() % every == 0;
  };
  add_loaded_passes(plan.loads, *program);
  program->is_validated = is_due(plan.validate_every);
  program->is_compared_with_avr &= is_due(plan.avr_every);
  return program;
}

static void count_speeds(Judgement& judgement) {
  constexpr int64_t kMost = 100 + kPercentStep;
  const auto unoptimised = judgement.cycles.find("-O0");
  if (unoptimised == judgement.cycles.end()) return;
  for (const auto& [flags, cycles] : judgement.cycles) {
    if (flags == "-O0" || !flags.starts_with("-O") || read_flags(flags).size() > 1) continue;
    const int64_t unit = unoptimised->second * kPercentStep;
    const int64_t percent = std::min((100 * cycles + unit - 1) / unit * kPercentStep, kMost);
    judgement.tallies[topic::kPercentOfUnoptimised + flags][std::to_string(percent)] = 1;
  }
}

static Judgement check(const Plan& plan, const Case& program) {
  const std::string digest = sha256(program.text).substr(0, kDigestSize);
  const auto saved = plan.baseline.find(digest);
  Judgement judgement =
      cross_check(program, plan.limits, saved == plan.baseline.end() ? Cycles{} : saved->second);
  judgement.digest = digest;
  if (judgement.findings.empty()) return judgement;

  judgement.findings.erase(judgement.findings.begin(), judgement.findings.end() - 1);
  Finding& finding = judgement.findings[0];
  // There the checker has named the step already, and each try would spend its whole budget again.
  if (finding.kind != Finding::Kind::not_proved)
    timed(judgement.tallies, "triage", [&] { triage(program, finding, plan.limits); });
  finding.file_name = program.name;
  finding.program = write_case(narrowed(program, finding));
  return judgement;
}

Judgement judge_seed(const Plan& plan, uint32_t seed) {
  Tallies generating;
  const std::optional<Case> program =
      timed(generating, "generating", [&] { return case_of(plan, seed); });
  Judgement judgement = program ? check(plan, *program) : Judgement{"cannot be generated"};
  Tallies& tallies = judgement.tallies;
  tallies[topic::kMicroseconds].merge(generating[topic::kMicroseconds]);
  if (!judgement.skipped_because.empty()) return judgement;

  const std::string& generator = generator_of(plan, seed);
  tallies[topic::kGenerators][generator] = 1;
  tallies[topic::kFiredIn + generator] = std::move(tallies[topic::kFired]);
  tallies.erase(topic::kFired);
  count_speeds(judgement);
  return judgement;
}

Finding reduce_example(Finding example, const Plan& plan, const Reduction& reduction) {
  const Case program = parse_case(example.file_name, example.program, plan.loads);
  example.needs_validation = program.is_validated;
  if (program.builds.size() > 1) example.rival = program.builds[0];
  example.reduced_program = write_case(reduce(program, example, reduction, plan.limits));
  return example;
}

}  // namespace xcc::fuzz
