// What must hold when a routine ends. For arithmetic, specification.h says it.
#pragma once

#include <optional>

#include "verifier/runtime/routine_state.h"

namespace xcc::verifier {

// One run of a routine. It ends with a return, or with a jump to code that is not the runtime's.
struct RoutineRun {
  const RoutineState& first;
  const RoutineState& last;
  std::optional<Term> jumps_to;
};

// One bit: whether the run did what the routine's name and contract promise.
Term keeps_promise(Terms& terms, const RoutineMachine& machine, const mir::Program& program,
                   const mir::Function& fn, const RoutineRun& run);

}  // namespace xcc::verifier
