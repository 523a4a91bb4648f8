#include "compiler/frontend/source/warnings.h"

#include <algorithm>
#include <vector>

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
    {"type-mismatch"},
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

struct Flag {
  std::string_view name;  // none for -Werror
  bool is_on = true;
  bool sets_error = false;

  explicit Flag(std::string_view text) : name(text.empty() ? "extra" : text) {
    is_on = !strip(name, "no-");
    sets_error = strip(name, "error=") || name == "error";
    if (name == "error") name = "";
  }

  bool is_for_one() const {
    return name != "pedantic" && std::ranges::count(kWarnings, name, &Row::name) != 0;
  }

  bool covers(const Row& row) const {
    if (name.empty()) return sets_error;
    if (name == "unused")
      return row.name.starts_with("unused-") && !(is_on && row.group == "extra");
    return name == row.name || name == row.group ||
           (name == "pedantic" && is_on && row.standing != valid);
  }
};

}  // namespace

std::string_view name_of(Warning warning) { return kWarnings[static_cast<size_t>(warning)].name; }

WarningSettings::WarningSettings(std::span<const std::string> flags, Age age) {
  for (size_t i = 0; i < kWarningCount; ++i) {
    enabled_[i] = kWarnings[i].group.empty();
    errors_[i] = (kWarnings[i].standing == refused && age != Age::c89) ||
                 (kWarnings[i].standing == outdated && age == Age::modern);
  }
  std::vector<Flag> ordered(flags.begin(), flags.end());
  std::ranges::stable_sort(ordered, {}, &Flag::is_for_one);
  for (const Flag& flag : ordered) {
    for (size_t i = 0; i < kWarningCount; ++i) {
      if (!flag.covers(kWarnings[i])) continue;
      if (flag.sets_error) errors_[i] = flag.is_on;
      if (!flag.sets_error || (flag.is_on && !flag.name.empty())) enabled_[i] = flag.is_on;
    }
  }
}

bool is_warning_flag(std::string_view text) {
  return std::ranges::any_of(kWarnings,
                             [flag = Flag(text)](const Row& row) { return flag.covers(row); });
}

}  // namespace xcc::c
