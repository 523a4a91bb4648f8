#include "fuzz/triage/commands.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "fuzz/oracles/avr.h"
#include "fuzz/oracles/builder.h"
#include "fuzz/triage/triage.h"
#include "semantics/support/files.h"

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

static std::string describe_skip(const Case& program, const Judgement& judgement) {
  return fmt::format("'{}' cannot be judged: it {}{}{}", program.name, judgement.skipped_because,
                     judgement.skip_detail.empty() ? "" : ": ", judgement.skip_detail);
}

int run_triage(const TriageCommand& command, std::ostream& out) {
  const Case program = read_input(command);
  Judgement judgement = cross_check(program, command.limits);
  if (judgement.findings.empty() && judgement.skipped_because.empty()) {
    out << fmt::format("{}: no finding in {} build{}\n", program.name, program.builds.size(),
                       program.builds.size() == 1 ? "" : "s");
    return kSuccess;
  }
  if (judgement.findings.empty()) {
    if (!command.is_for_git_bisect) throw InputError(describe_skip(program, judgement));
    out << describe_skip(program, judgement) << '\n';
    return kCannotTell;
  }
  Finding& worst = judgement.findings.back();
  if (!command.is_for_git_bisect) {
    if (is_refusal(worst)) throw InputError(worst.detail);
    triage(program, worst, command.limits);
  }
  out << program.name << ": " << describe(worst);
  return kBadInput;
}

std::string reduced_name(const std::string& path) {
  return fs::path(path).replace_extension(".reduced" + extension_of(path));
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

int run_reduce(const ReduceCommand& command, std::ostream& out) {
  const std::string output = output_of(command);
  const Case program = read_input(command.input);
  const Limits& limits = command.input.limits;
  Judgement judgement = cross_check(program, limits);
  if (judgement.findings.empty()) {
    throw InputError(judgement.skipped_because.empty()
                         ? fmt::format("'{}' has no finding to keep", program.name)
                         : describe_skip(program, judgement));
  }
  Finding& worst = judgement.findings.back();
  triage(program, worst, limits);
  const std::string text = write_case(reduce(program, worst, command.reduction, limits));
  write_file(output, text);
  if (output != "-") {
    out << fmt::format("{}: {}, in {} lines\n", output, cause_of(worst),
                       std::ranges::count(text, '\n'));
  }
  return kSuccess;
}

}  // namespace xcc::fuzz
