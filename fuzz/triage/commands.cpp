#include "fuzz/triage/commands.h"

#include <fmt/core.h>

#include <filesystem>

#include "fuzz/oracles/avr.h"
#include "fuzz/oracles/builder.h"
#include "fuzz/support/words.h"
#include "fuzz/triage/triage.h"
#include "semantics/support/files.h"
#include "semantics/support/identity.h"

namespace xcc::fuzz {

namespace fs = std::filesystem;

// What `git bisect run` takes to mean that a commit cannot be tested.
static constexpr int kCannotTell = 125;
static constexpr const char* kRegressions = "fixtures/regressions";

static Case read_input(const TriageCommand& command) {
  Case program = read_case(command.path, command.flags);
  check_flags(program);
  if (program.is_compared_with_avr && !is_avr_installed())
    throw InputError("this check needs avr-gcc and simavr, which are not installed");
  return program;
}

// To find nothing is no pass if a check that was asked for could not be made.
static Judgement judge(const Case& program, const Limits& limits) {
  Judgement judgement = cross_check(program, limits);
  if (judgement.has_passed() && program.is_compared_with_avr &&
      !judgement.tallies[topic::kOracles].contains(kAvr))
    judgement.skipped_because = "does not build or finish on the AVR, or needs a 6502";
  return judgement;
}

static std::string describe_skip(const Case& program, const Judgement& judgement) {
  return fmt::format("'{}' cannot be judged: it {}{}{}", program.name, judgement.skipped_because,
                     judgement.skip_detail.empty() ? "" : ": ", judgement.skip_detail);
}

int run_triage(const TriageCommand& command) {
  const Case program = read_input(command);
  Judgement judgement = judge(program, command.limits);
  if (judgement.has_passed()) {
    write_file("-", fmt::format("{}: no finding in {}{}\n", program.name,
                                counted(program.builds.size(), "build"),
                                judgement.is_partial ? ", as far as --max-cycles" : ""));
    return kSuccess;
  }
  if (judgement.findings.empty()) {
    if (!command.is_for_git_bisect) throw InputError(describe_skip(program, judgement));
    write_file("-", describe_skip(program, judgement) + "\n");
    return kCannotTell;
  }
  Finding& worst = judgement.findings.back();
  if (!command.is_for_git_bisect) {
    if (is_refusal(worst)) throw InputError(worst.detail);
    triage(program, worst, command.limits);
  }
  write_file("-", program.name + ": " + describe(worst));
  return kBadInput;
}

static std::string output_of(const ReduceCommand& command) {
  const std::string& input = command.input.path;
  if (command.regression.empty())
    return command.output.empty() ? reduced_name(input) : command.output;
  if (!fs::is_directory(kRegressions))
    throw UsageError(
        fmt::format("--save works in xcc's source folder, which has {}", kRegressions));
  const fs::path path =
      kRegressions / fs::path(command.regression).filename().replace_extension(extension_of(input));
  if (fs::exists(path)) throw UsageError(fmt::format("'{}' exists already", path.string()));
  return path;
}

int run_reduce(const ReduceCommand& command) {
  const std::string output = output_of(command);
  refuse_overwriting({command.input.path}, {output});
  const Case program = read_input(command.input);
  const Limits& limits = command.input.limits;
  Judgement judgement = judge(program, limits);
  if (judgement.findings.empty()) {
    throw InputError(judgement.skipped_because.empty()
                         ? fmt::format("'{}' has no finding to keep", program.name)
                         : describe_skip(program, judgement));
  }
  Finding& worst = judgement.findings.back();
  triage(program, worst, limits);
  const std::string text = write_case(reduce(program, worst, command.reduction, limits));
  write_file(output, text);
  if (output != "-") write_file("-", describe_reduction(output, worst, text) + "\n");
  return kSuccess;
}

}  // namespace xcc::fuzz
