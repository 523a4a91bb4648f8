#include "compiler/frontend/source/warnings.h"

namespace xcc::c {
namespace {

// What C17 says of the code. Under -Werror=pedantic, all that is invalid is an error.
enum Standing : uint8_t {
  valid,
  tolerated,  // invalid
  outdated,   // invalid, and starts as an error in modern code
  refused,    // invalid, and starts as an error in old-style code too
};

struct Row {
  std::string_view name;
  std::string_view group;  // the flag that turns it on; none if it starts on
  Standing standing = valid;
};

// Where a name has two rows, the tolerated one is for its harmless case.
constexpr auto kWarnings = std::to_array<Row>({
    {"array-bounds"},
    {"asm-clobbers"},
    {"attributes"},
    {"char-sign", "", outdated},
    {"cpp"},
    {"discarded-qualifiers", "", tolerated},
    {"div-by-zero"},
    {"empty-body"},
    {"empty-struct", "", tolerated},
    {"excess-initializers", "", outdated},
    {"extra-semi", "", outdated},
    {"extra-tokens", "", tolerated},
    {"format"},
    {"implicit-function-declaration", "", outdated},
    {"implicit-int", "", outdated},
    {"implicit-function-declaration", "", tolerated},
    {"incompatible-pointer-types", "", refused},
    {"int-conversion", "", refused},
    {"macro-redefined", "", tolerated},
    {"missing-declarations", "", outdated},
    {"multichar"},
    {"overflow"},
    {"parentheses", "all"},
    {"pedantic", "pedantic"},
    {"pointer-arith", "", tolerated},
    {"pointer-order", "", outdated},
    {"pointer-sign", "all", tolerated},
    {"record-cast", "", outdated},
    {"return-local-addr"},
    {"return-mismatch", "", outdated},
    {"return-type"},
    {"shared-not-volatile"},
    {"shared-tearing"},
    {"shift-count"},
    {"string-compare"},
    {"type-limits"},
    {"uninitialized", "all"},
    {"unknown-escape", "", outdated},
    {"unknown-pragmas"},
    {"unused-function", "all"},
    {"unused-handler"},
    {"unused-label", "all"},
    {"unused-parameter", "extra"},
    {"unused-value"},
    {"unused-variable", "all"},
    {"void-conditional", "", outdated},
    {"widened-wrap"},
});
static_assert(kWarnings.size() == kWarningCount);

bool strip(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

}  // namespace

std::string_view name_of(Warning warning) { return kWarnings[static_cast<size_t>(warning)].name; }

WarningSettings::WarningSettings(Age age) {
  for (size_t i = 0; i < kWarningCount; ++i) {
    enabled_[i] = kWarnings[i].group.empty();
    errors_[i] = (kWarnings[i].standing == refused && age != Age::c89) ||
                 (kWarnings[i].standing == outdated && age == Age::modern);
  }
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
    const bool is_pedantic = flag == "pedantic" && is_on && kWarnings[i].standing != valid;
    if (flag != kWarnings[i].name && flag != kWarnings[i].group && !is_pedantic) continue;
    is_known = true;
    if (sets_error) errors_[i] = is_on;
    if (is_on || !sets_error) enabled_[i] = is_on;
  }
  return is_known;
}

}  // namespace xcc::c
