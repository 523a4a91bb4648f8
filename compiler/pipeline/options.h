#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>

namespace xcc {

enum class Level : uint8_t { O0, O1, O2, O3 };

enum class Validation : uint8_t {
  off,
  on,
  z3,  // with Z3 alone, as a cross-check of the checker's own reasoning
};

// How to optimise a linked module.
struct Options {
  Level level = Level::O3;
  unsigned leaf_inline_cap = 100;  // in 6502 instructions
  unsigned unroll_cap = 5;         // in trips
  unsigned hot_unroll_cap = 16;    // for hot loops at -O3; an explicit -Flu sets both
  Validation validation = Validation::off;
  unsigned proof_threads = 0;  // beside the compiler's own; the output does not depend on it
  std::set<std::string> disabled_passes;
  std::set<std::string> print_after;
  std::optional<unsigned> step_limit;  // --opt-limit: later optimisation steps are left out
};

}  // namespace xcc
