// For tables in which each row trips one of the checker's side conditions.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>

#include "verifier/verifier.h"

namespace xcc::verifier {

// As a row's reason: the row is a right twin of the wrong ones around it.
inline constexpr std::string_view kHolds = "proved";

inline const Settings kNoSearch{.seeks_counterexample = false, .most_paths = 1000};

inline void expect_outcome(const Result& result, std::string_view reason) {
  if (reason == kHolds) {
    EXPECT_EQ(name_of(result.verdict), kHolds) << result.reason;
  } else {
    EXPECT_NE(name_of(result.verdict), kHolds);
    EXPECT_PRED_FORMAT2(testing::IsSubstring, std::string(reason), result.reason);
  }
}

// In the rows' programs a `|` ends a line.
inline std::string lines(std::string text) {
  std::ranges::replace(text, '|', '\n');
  return text + "\n";
}

inline SymbolId symbol_named(const SymbolTable& symbols, std::string_view name) {
  return SymbolId(std::ranges::find(symbols, name, &Symbol::name) - symbols.begin());
}

}  // namespace xcc::verifier
