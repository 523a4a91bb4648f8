#include "fuzz/triage/reduce.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "fuzz/support/words.h"
#include "fuzz/triage/triage.h"
#include "semantics/support/error.h"
#include "semantics/support/files.h"
#include "semantics/support/text.h"
#include "semantics/support/workspace.h"

namespace xcc::fuzz {
namespace {

namespace fs = std::filesystem;
using Lines = std::vector<std::string>;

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

std::string text_of(const Lines& lines) {
  std::string text;
  for (const std::string& line : lines) text += line + "\n";
  return text;
}

// The last line of the statement, block or `#if` that starts at a line.
size_t end_of_statement(const Lines& lines, size_t first) {
  ptrdiff_t depth = 0;
  for (size_t last = first; last < lines.size(); ++last) {
    const std::string_view line = trimmed(lines[last]);
    depth += std::ranges::count(line, '{') - std::ranges::count(line, '}') +
             line.starts_with("#if") - line.starts_with("#endif");
    if (depth <= 0 && (lines[first].starts_with('#') || line.ends_with(';') || line.ends_with('}')))
      return last;
  }
  return first;
}

// C-Vise starts a process for each candidate, and this takes out most of a program in less time
// than it needs to warm up. Going backwards, it meets uses before their declarations.
std::string delete_statements(const Fault& fault) {
  Lines lines = split_lines(fault.program.text);
  std::erase_if(lines, [](const std::string& line) { return trimmed(line).empty(); });
  const auto try_without = [&](size_t first, size_t last, bool keeps_inside) {
    Lines rest = lines;
    rest.erase(rest.begin() + (keeps_inside ? last : first + 1), rest.begin() + last + 1);
    rest.erase(rest.begin() + first);
    const bool is_kept = fault.is_in(text_of(rest));
    if (is_kept) lines = std::move(rest);
    return is_kept;
  };
  for (size_t before = SIZE_MAX; lines.size() < before;) {
    before = lines.size();
    for (const bool are_blocks : {true, false}) {
      for (size_t first = lines.size(); first-- > 0;) {
        const size_t last = end_of_statement(lines, first);
        if ((last != first) != are_blocks || try_without(first, last, false)) continue;
        if (are_blocks) try_without(first, last, true);
      }
    }
  }
  return fault.is_in(text_of(lines)) ? text_of(lines) : fault.program.text;
}

std::string run_cvise(const Fault& fault, const Reduction& reduction) {
  const Workspace workspace;
  const std::string extension = extension_of(fault.program.name), name = "program" + extension;
  write_file(workspace.path_of(name), fault.program.text);
  write_file(workspace.path_of("original" + extension), write_case(fault.program));
  write_file(workspace.path_of("fault"),
             text_of({fs::current_path(), fault.program.name, fault.cause, fault.cure,
                      std::to_string(fault.limits.steps), std::to_string(fault.limits.seconds)}) +
                 text_of(loads_in(fault.program.shared_flags)));
  write_file(workspace.path_of("test"),
             "#!/bin/sh\nexec \"$XCC_FUZZ\" same-fault \"$XCC_FAULT\" \"$XCC_CANDIDATE\"\n");
  fs::permissions(workspace.path_of("test"), fs::perms::owner_all);
  const std::time_t start = std::time(nullptr);
  const auto [succeeded, log] = workspace.run(
      {"env", "XCC_FUZZ=" + fs::canonical(reduction.tool).string(),
       "XCC_FAULT=" + workspace.path_of(""), "XCC_CANDIDATE=" + name, "cvise", "--n",
       std::to_string(reduction.jobs), extension == ".c" ? "--tidy" : "--not-c", "test", name},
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
  if (finding.workaround.starts_with("-fno-") && finding.kind != Finding::Kind::slower)
    fault.cure = finding.workaround;
  // Deleting lines makes many endless loops.
  if (original.steps != 0) limits.steps = 2 * original.steps + 10'000;
  fault.limits = limits;

  fault.program.text = delete_statements(fault);
  if (reduction.seconds > 0) fault.program.text = run_cvise(fault, reduction);
  return fault.program;
}

bool has_same_fault(const std::string& folder, const std::string& candidate) {
  const std::string text = read_file(candidate);
  const Lines lines = split_lines(read_file(folder + "fault"));
  Fault fault{read_case(folder + "original" + extension_of(candidate), loads_in(lines)),
              lines.at(2),
              lines.at(3),
              {std::stoull(lines.at(4)), static_cast<unsigned>(std::stoul(lines.at(5)))}};
  // Includes are found as they were for the original.
  fs::current_path(lines[0]);
  fault.program.name = lines[1];
  return fault.is_in(text);
}

}  // namespace xcc::fuzz
