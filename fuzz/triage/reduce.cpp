#include "fuzz/triage/reduce.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "compiler/support/flags.h"
#include "fuzz/oracles/loading.h"
#include "fuzz/support/words.h"
#include "fuzz/triage/statements.h"
#include "fuzz/triage/triage.h"
#include "semantics/support/error.h"
#include "semantics/support/files.h"
#include "semantics/support/workspace.h"

namespace xcc::fuzz {
namespace {

namespace fs = std::filesystem;

// What a smaller program must still do. The cure keeps it from sliding to another bug.
struct Fault {
  Case program;
  std::string cause, cure;
  Limits limits;

  bool is_in(const std::string& text) const {
    Case candidate = program;
    candidate.text = text;
    const Judgement judgement = cross_check(candidate, limits);
    if (judgement.findings.empty() || cause_of(judgement.findings.back()) != cause) return false;
    if (cure.empty()) return true;
    candidate.builds.back().push_back(cure);
    return cross_check(candidate, limits).findings.empty();
  }
};

// These carry a fault to C-Vise's test, which runs in another process and another folder.
void save(const Fault& fault, const Workspace& workspace) {
  write_file(workspace.path_of("original" + extension_of(fault.program.name)),
             write_case(fault.program));
  Flags fields{fs::current_path(),
               fault.program.name,
               fault.cause,
               fault.cure,
               std::to_string(fault.limits.steps),
               std::to_string(fault.limits.seconds)};
  std::ranges::copy(loads_in(fault.program.shared_flags), std::back_inserter(fields));
  write_file(workspace.path_of("fault"), write_flags(fields));
}

// It also goes to the folder from which the original's includes were found.
Fault restore(const std::string& folder) {
  enum Field : uint8_t { working_folder, name, cause, cure, steps, seconds };
  const Flags fields = read_flags(read_file(folder + "fault"));
  Fault fault{
      read_case(folder + "original" + extension_of(fields.at(name)), loads_in(fields)),
      fields.at(cause),
      fields.at(cure),
      {std::stoull(fields.at(steps)), static_cast<unsigned>(std::stoul(fields.at(seconds)))}};
  fault.program.name = fields[name];
  fs::current_path(fields[working_folder]);
  return fault;
}

std::string run_cvise(const Fault& fault, const Reduction& reduction) {
  const Workspace workspace;
  const std::string extension = extension_of(fault.program.name), name = "program" + extension;
  write_file(workspace.path_of(name), fault.program.text);
  save(fault, workspace);
  write_file(workspace.path_of("test"),
             "#!/bin/sh\nexec \"$XCC_FUZZ\" same-fault \"$XCC_FAULT\" \"$XCC_CANDIDATE\"\n");
  fs::permissions(workspace.path_of("test"), fs::perms::owner_all);
  const std::time_t start = std::time(nullptr);
  // If we die, `timeout` hears of it, and ends all the processes that C-Vise has started.
  const auto [succeeded, log] = workspace.run(
      {"setpriv", "--pdeathsig", "TERM", "timeout", "0", "env",
       "XCC_FUZZ=" + fs::canonical("/proc/self/exe").string(), "XCC_FAULT=" + workspace.path_of(""),
       "XCC_CANDIDATE=" + name, "cvise", "--n", std::to_string(reduction.jobs),
       extension == ".c" ? "--tidy" : "--not-c", "test", name},
      reduction.seconds);
  if (!succeeded && std::time(nullptr) - start < reduction.seconds)
    throw InputError("C-Vise failed:\n" + log);
  const std::string text = read_file(workspace.path_of(name));
  // C-Vise tidies up only at its end, which it may not have reached.
  if (fault.is_in(indented(text))) return indented(text);
  return fault.is_in(text) ? text : fault.program.text;
}

}  // namespace

Case reduce(const Case& program, const Finding& finding, const Reduction& reduction,
            Limits limits) {
  if (reduction.seconds > 0 && !find_tool("cvise"))
    throw InputError("'cvise' is not installed; --seconds 0 does without it");
  if (is_refusal(finding)) throw InputError(finding.detail);
  Fault fault{narrowed(program, finding)};
  const Judgement original = cross_check(fault.program, limits);
  if (original.findings.empty()) throw InputError("the program does not fail on its own");
  fault.cause = cause_of(original.findings.back());
  if (finding.workaround.starts_with("-fno-") && is_bug(finding)) fault.cure = finding.workaround;
  // Deleting lines makes many endless loops.
  if (original.steps != 0) limits.steps = 2 * original.steps + 10'000;
  fault.limits = limits;

  fault.program.text = delete_statements(
      fault.program.text, [&](const std::string& text) { return fault.is_in(text); });
  if (reduction.seconds > 0) fault.program.text = run_cvise(fault, reduction);
  return fault.program;
}

std::string describe_reduction(const std::string& path, const Finding& finding,
                               const std::string& text) {
  return fmt::format("{}: {}, in {}", path, cause_of(finding),
                     counted(std::ranges::count(text, '\n'), "line"));
}

bool has_same_fault(const std::string& folder, const std::string& candidate) {
  const std::string text = read_file(candidate);
  return restore(folder).is_in(text);
}

}  // namespace xcc::fuzz
