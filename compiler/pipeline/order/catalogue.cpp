#include "compiler/pipeline/order/catalogue.h"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/backend/schedule.h"
#include "compiler/link/code/outline.h"
#include "compiler/machine/schedule.h"
#include "compiler/passes/schedule.h"
#include "semantics/support/error.h"

namespace xcc {

std::vector<Pass> all_passes(const Options& options) {
  std::vector<Pass> passes;
  for (const auto schedule : {requested_passes(), word_passes(), byte_passes(), machine_passes()}) {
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
  for (const Pass* pass : options.loaded_passes) passes.push_back(*pass);
  return passes;
}

Pass pass_named(std::string_view name, const Options& options) {
  for (const Pass& pass : all_passes(options)) {
    if (pass.name == name) return pass;
  }
  throw UsageError(fmt::format("there is no pass named '{}'; --list-passes shows them", name));
}

std::string list_passes(const Options& options) {
  std::string text;
  for (const Pass& pass : all_passes(options))
    text += fmt::format("{:<24} {}  {}\n", pass.name, name_of(pass.level), pass.summary);
  return text;
}

}  // namespace xcc
