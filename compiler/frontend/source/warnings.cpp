#include "compiler/frontend/source/warnings.h"

namespace xcc::c {
namespace {

struct Row {
  std::string_view name;
  std::string_view group;  // the flag that turns it on; none if it starts on
};

constexpr auto kWarnings = std::to_array<Row>({
    {"attributes"},
    {"cpp"},
    {"discarded-qualifiers"},
    {"div-by-zero"},
    {"excess-initializers"},
    {"extra-tokens"},
    {"implicit-function-declaration"},
    {"implicit-int"},
    {"incompatible-pointer-types"},
    {"int-conversion"},
    {"macro-redefined"},
    {"missing-declarations"},
    {"multichar"},
    {"overflow"},
    {"parentheses", "all"},
    {"pointer-sign", "all"},
    {"return-type"},
    {"shift-count"},
    {"unknown-escape"},
    {"unknown-pragmas"},
    {"unused-function", "all"},
    {"unused-label", "all"},
    {"unused-parameter", "extra"},
    {"unused-variable", "all"},
});
static_assert(kWarnings.size() == kWarningCount);

bool strip(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

}  // namespace

std::string_view name_of(Warning warning) { return kWarnings[static_cast<size_t>(warning)].name; }

WarningSettings::WarningSettings() {
  for (size_t i = 0; i < kWarningCount; ++i) enabled_[i] = kWarnings[i].group.empty();
}

bool WarningSettings::apply(std::string_view flag) {
  if (flag.empty()) flag = "extra";
  const bool is_on = !strip(flag, "no-");
  if (flag == "error") {
    errors_.fill(is_on);
    return true;
  }
  const bool sets_error = strip(flag, "error=");
  bool is_known = false;
  for (size_t i = 0; i < kWarningCount && !flag.empty(); ++i) {
    if (flag != kWarnings[i].name && flag != kWarnings[i].group) continue;
    is_known = true;
    if (sets_error) errors_[i] = is_on;
    if (is_on || !sets_error) enabled_[i] = is_on;
  }
  return is_known;
}

}  // namespace xcc::c
