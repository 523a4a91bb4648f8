#include "fuzz/oracles/finding.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "compiler/support/flags.h"
#include "semantics/support/error.h"
#include "semantics/support/files.h"
#include "semantics/support/text.h"

namespace xcc::fuzz {

static constexpr std::array kKindNames{"wrong code", "crash", "hang", "not proved", "slower"};

std::string_view name_of(Finding::Kind kind) { return kKindNames.at(static_cast<size_t>(kind)); }

Finding::Kind kind_named(std::string_view name) {
  const auto* found = std::ranges::find(kKindNames, name);
  if (found == kKindNames.end()) throw InputError("a stored finding is of an unknown kind");
  return static_cast<Finding::Kind>(found - kKindNames.begin());
}

bool is_refusal(const Finding& finding) {
  return finding.kind == Finding::Kind::crash && finding.stage == kFrontEnd &&
         finding.detail.find("error: ") != std::string::npos;
}

bool awaits_reduction(const Finding& example) {
  return is_bug(example) && !is_refusal(example) && !example.program.empty() &&
         example.reduced_program.empty();
}

// The first error's line, without its place, its numbers and its quoted names.
static std::string gist_of(std::string_view message) {
  constexpr size_t kLongest = 80;
  if (const size_t error = message.find("error: "); error != message.npos)
    message.remove_prefix(error);
  message = message.substr(0, message.find('\n'));
  std::string gist;
  bool is_quoted = false;
  for (const char c : message) {
    is_quoted ^= c == '\'';
    const char kept = is_quoted || c == '\'' || (c >= '0' && c <= '9') ? '_' : c;
    if (kept != '_' || !gist.ends_with('_')) gist += kept;
  }
  return gist.substr(0, kLongest);
}

std::string cause_of(const Finding& finding) {
  std::string cause(name_of(finding.kind));
  if (!finding.stage.empty()) cause += " in " + finding.stage;
  return finding.kind == Finding::Kind::crash ? cause + ": " + gist_of(finding.detail) : cause;
}

std::string describe(const Finding& finding) {
  std::string text = fmt::format("{} at {}: {}\n", name_of(finding.kind),
                                 write_flags(finding.build), trimmed(finding.detail));
  text += fmt::format("Stage: {}\n", finding.stage.empty() ? "no single pass" : finding.stage);
  if (!finding.workaround.empty()) text += fmt::format("Workaround: {}\n", finding.workaround);
  return text + finding.explanation;
}

const std::string& shortest_program(const Finding& example) {
  return example.reduced_program.empty() ? example.program : example.reduced_program;
}

std::string shortest_file(const Finding& example) {
  return example.reduced_program.empty() ? example.file_name : reduced_name(example.file_name);
}

std::string reduced_name(const std::string& path) {
  return std::filesystem::path(path).replace_extension(".reduced" + extension_of(path));
}

}  // namespace xcc::fuzz
