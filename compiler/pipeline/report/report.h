// What a validated build proved, and what it did not.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "compiler/support/digest.h"
#include "semantics/support/error.h"
#include "verifier/verifier.h"

namespace xcc {

using verifier::Verdict;

// One pass on one function. A pass over the symbol table has no function.
struct Step {
  std::string pass, function;
  Verdict verdict = Verdict::proved;
  std::string reason;
};

struct Report {
  Verdict verdict = Verdict::proved;  // of the steps that the output holds
  std::vector<Step> steps;
  std::vector<Step> rolled_back;  // not proved, and so left out
  std::vector<std::string> trusted, assumptions;
  std::string image_sha256;
  std::map<std::string, std::string> source_sha256;  // by path, for each file that was read
  verifier::Statistics goals;
  std::optional<uint32_t> stack_bytes;  // the hardware stack's worst case, unless these recurse:
  std::vector<std::string> recursive;
};

// The name and version of each program that the verdict rests on.
std::vector<std::pair<std::string, std::string>> tool_versions();

std::string write_json_report(const Report& report);

// A line for each step that was not proved, and one that sums up, each after "TOOL: ".
std::string describe(const Report& report, std::string_view tool);

ExitStatus exit_status_of(Verdict verdict);

}  // namespace xcc
