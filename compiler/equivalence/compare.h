// xcc-opt --check: does a second file behave as a first? docs/checking.md says what that means.
#pragma once

#include <array>
#include <string>

#include "compiler/frontend/options.h"
#include "semantics/ir/ir.h"
#include "verifier/verifier.h"

namespace xcc::equivalence {

struct Versions {
  std::array<std::string, 2> paths;
  std::array<ir::Module, 2> modules;
};

struct Comparison {
  verifier::Verdict verdict = verifier::Verdict::proved;
  std::string messages;
  std::string replay;  // the text of a file that shows the first refuted function again
};

// All three throw InputError for files that cannot be compared.

Versions read_versions(const std::array<std::string, 2>& paths, const FrontendOptions& options);
Comparison compare(Versions versions);
// Runs one function on the inputs in a file. If it shows no difference, that is "not proved".
Comparison replay(Versions versions, std::string_view text, const std::string& path);

}  // namespace xcc::equivalence
