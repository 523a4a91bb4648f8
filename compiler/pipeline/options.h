// What the user chooses about optimisation, and the hooks through which a build is watched.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace xcc {

struct Pass;

// Each runs the passes of those before it. -Os is -O3 with the costs counted in bytes.
enum class Level : uint8_t { O0, O1, O2, O3, Os };
inline constexpr Level kLevels[] = {Level::O0, Level::O1, Level::O2, Level::O3, Level::Os};

// As its flag is written.
constexpr std::string_view name_of(Level level) {
  constexpr std::string_view kNames[] = {"-O0", "-O1", "-O2", "-O3", "-Os"};
  return kNames[static_cast<size_t>(level)];
}

enum class Validation : uint8_t {
  off,
  on,
  z3,  // with Z3 alone, as a cross-check of the checker's own reasoning
};

enum class ConstCaching : uint8_t {
  off,
  on,
  automatic,  // only where the image does not grow
};

inline constexpr ConstCaching kCachingModes[] = {ConstCaching::off, ConstCaching::on,
                                                 ConstCaching::automatic};
constexpr std::string_view name_of(ConstCaching mode) {
  constexpr std::string_view kNames[] = {"off", "on", "auto"};
  return kNames[static_cast<size_t>(mode)];
}

// What a pass says of a choice that it made.
struct Remark {
  std::string pass, function, file;
  uint32_t line = 0;
  bool is_missed = false;  // it left the code alone, and the text says why
  std::string text;
};

// A step that has taken effect.
struct StepView {
  std::string_view pass, function;
  bool is_counted = false;                     // by --opt-limit
  std::function<std::string()> before, after;  // the code as text
};

// How to optimise a linked module.
struct Options {
  Level level = Level::O3;
  std::optional<unsigned> leaf_inline_cap;  // in 6502 instructions; unset unless -Fli is given
  std::optional<unsigned> unroll_cap;       // in trips; unset unless -Flu is given
  // How much of their usual room the passes that trade size for speed may take. It is turned down
  // for a program that does not fit.
  unsigned growth_percent = 100;
  bool is_local = false;                      // -flocal
  std::optional<ConstCaching> const_caching;  // unset for the default
  bool has_debug_info = false;                // -g

  Validation validation = Validation::off;
  unsigned proof_threads = 0;  // beside the compiler's own; the output does not depend on it
  std::set<std::string> disabled_passes;
  std::set<std::string> print_after;
  std::optional<unsigned> step_limit;      // --opt-limit: later optimisation steps are left out
  std::vector<const Pass*> loaded_passes;  // --load-pass
  std::optional<std::vector<std::string>> pipeline;  // passes by name, in place of the schedule
  std::function<void(const Remark&)> remarks;        // empty unless they are asked for
  std::function<void(const StepView&)> on_step;
  std::function<void(std::string_view)> on_stage;  // before each pass, "selection" and "link"

  bool is_for_size() const { return level == Level::Os; }
  // Whether passes may add code or tables to save cycles.
  bool may_grow() const { return !is_for_size() && growth_percent > 0; }
  unsigned leaf_cap() const { return leaf_inline_cap.value_or(100); }
  // The most trips that are unrolled in any loop, and in a hot loop at -O3.
  unsigned trip_cap() const { return unroll_cap.value_or(level >= Level::O2 ? 5 : 0); }
  unsigned hot_trip_cap() const { return unroll_cap.value_or(16); }
};

}  // namespace xcc
