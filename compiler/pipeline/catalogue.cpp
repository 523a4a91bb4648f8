#include "compiler/pipeline/catalogue.h"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/backend/schedule.h"
#include "compiler/link/outline.h"
#include "compiler/machine/schedule.h"
#include "compiler/passes/requested.h"
#include "compiler/passes/schedule.h"
#include "semantics/support/error.h"

namespace xcc {

std::vector<Pass> all_passes() {
  std::vector<Pass> passes;
  for (const auto schedule :
       {std::span<const Pass>(kRequestedPasses), word_passes(), byte_passes(), machine_passes()}) {
    for (const Pass& pass : schedule) {
      const auto earlier = std::ranges::find(passes, pass.name, &Pass::name);
      if (earlier == passes.end()) {
        passes.push_back(pass);
      } else {
        earlier->level = std::min(earlier->level, pass.level);
      }
    }
  }
  passes.push_back(linker::kOutline);
  return passes;
}

Pass pass_named(std::string_view name) {
  for (const Pass& pass : all_passes()) {
    if (pass.name == name) return pass;
  }
  throw UsageError(fmt::format("there is no pass named '{}'; --list-passes shows them", name));
}

std::string list_passes() {
  std::string text;
  for (const Pass& pass : all_passes())
    text += fmt::format("{:<24} {}  {}\n", pass.name, name_of(pass.level), pass.summary);
  return text;
}

}  // namespace xcc
