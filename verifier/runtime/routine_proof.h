// Proves a routine of the runtime by Floyd's method: for all inputs it ends, and keeps its promise.
// The tests call this. A build only compares digests, in proved.h.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "semantics/mir/mir.h"
#include "verifier/runtime/theory.h"

namespace xcc::verifier {

using Snapshot = std::function<z3::expr(const mir::Location&)>;

// What a hint can see: the state at the routine's entry, on reaching a loop or a stretch, and on
// any trip of the loop or at the stretch's end.
struct Scene {
  Theory& theory;
  Snapshot entry, before, now;
};

// The cells that a loop does not change need no mention. The rank is unsigned, and must fall.
struct Claim {
  z3::expr invariant, rank;
};

// None of this is trusted: a wrong hint can only make the proof fail.
struct RoutineHints {
  struct Loop {
    SymbolId function;
    mir::LabelId label;
    std::function<Claim(const Scene&)> claim;  // it may use lemmas too
  };
  // A loop whose count is a constant needs no entry: it runs until it ends.
  std::vector<Loop> loops;
  // The paths from `label` to `end` go on as one, of which only the claim's invariant is known.
  struct Stretch : Loop {
    mir::LabelId end;
  };
  std::vector<Stretch> stretches;
  std::function<void(const Scene&)> lemmas;
  // A byte of input whose 256 values are proved one by one.
  std::optional<mir::Location> enumerated;
};

// Gives the reason if the routine is not proved. The arithmetic routines that it calls are taken at
// their word, and need proofs of their own. Other callees are followed, and so are covered too.
std::optional<std::string> find_flaw_in_routine(const mir::Program& program, SymbolId routine,
                                                const RoutineHints& hints);

}  // namespace xcc::verifier
