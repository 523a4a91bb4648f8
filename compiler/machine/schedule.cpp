#include "compiler/machine/schedule.h"

#include "compiler/machine/passes.h"

namespace xcc {
namespace {

constexpr Pass kPeephole{"peephole", Level::O1, mir::peephole,
                         "replace short runs of instructions with cheaper ones"};
constexpr Pass kTrackRegisters{"track-registers", Level::O1, mir::track_registers,
                               "drop loads, stores and compares that change nothing"};
constexpr Pass kDeadInstructions{"dead-instructions", Level::O1, mir::dead_instructions,
                                 "drop instructions whose results are never read"};
constexpr Pass kTailCalls{"tail-calls", Level::O2, mir::tail_calls,
                          "turn a call before a return into a jump"};
constexpr Pass kInvertBranches{"invert-branches", Level::O3, mir::invert_branches,
                               "turn a branch over a jump into the opposite branch"};
constexpr Pass kThreadBranches{"thread-branches", Level::O3, mir::thread_branches,
                               "send branches and jumps straight to where they end up"};
constexpr Pass kCleanLabels{"clean-labels", Level::O3, mir::clean_labels,
                            "drop unused labels, unreachable code and jumps to the next line"};

// clang-format off
constexpr Pass kSchedule[] = {
    kThreadBranches, kCleanLabels,
    kTrackRegisters, kDeadInstructions, kPeephole,
    kTrackRegisters, kDeadInstructions,
    kThreadBranches, kCleanLabels, kInvertBranches, kTailCalls, kCleanLabels,
};
// clang-format on

}  // namespace

std::span<const Pass> machine_passes() { return kSchedule; }

}  // namespace xcc
