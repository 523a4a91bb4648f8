#include "fuzz/oracles/judgement.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "fuzz/support/child.h"
#include "semantics/support/error.h"

namespace xcc::fuzz {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Finding, kind, build, stage, detail, rival, needs_validation,
                                   explanation, workaround, file_name, program, reduced_program)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Judgement, skipped_because, skip_detail, findings, steps, digest,
                                   cycles, tallies)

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

Stopwatch::Stopwatch(Tallies& tallies, const std::string& phase)
    : total_(tallies[topic::kMicroseconds][phase]), start_(microseconds_used()) {}

Stopwatch::~Stopwatch() { total_ += microseconds_used() - start_; }

// Unlike JSON, CBOR takes any bytes in a string.
std::string encode(const Judgement& judgement) {
  std::string bytes;
  nlohmann::json::to_cbor(judgement, bytes);
  return bytes;
}

Judgement decode_judgement(std::string_view bytes) { return nlohmann::json::from_cbor(bytes); }

}  // namespace xcc::fuzz
