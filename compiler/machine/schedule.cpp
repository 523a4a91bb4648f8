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
constexpr Pass kSinkCarries{"sink-carries", Level::O3, mir::sink_carries,
                            "set the carry only on the way into a join that needs it"};
constexpr Pass kPlaceArms{"place-arms", Level::O3, mir::place_arms,
                          "move short blocks next to the far branches that reach them"};
constexpr Pass kMergeTails{"merge-tails", Level::Os, mir::merge_tails,
                           "share the instructions with which two ways into a label end"};
constexpr Pass kPackBlocks{"pack-blocks", Level::Os, mir::pack_blocks,
                           "order the blocks for the fewest jumps and far branches"};
constexpr Pass kShortenJumps{"shorten-jumps", Level::Os, mir::shorten_jumps,
                             "turn a jump into a branch on a flag that is known"};

// The passes that tidy up after tails are merged have nothing to do at the other levels.
constexpr Pass for_size(Pass pass) {
  pass.level = Level::Os;
  return pass;
}

// clang-format off
constexpr Pass kSchedule[] = {
    kThreadBranches, kCleanLabels,
    kTrackRegisters, kDeadInstructions, kPeephole,
    kTrackRegisters, kDeadInstructions, kSinkCarries,
    kThreadBranches, kCleanLabels, kInvertBranches, kTailCalls, kCleanLabels,
    kMergeTails, for_size(kThreadBranches), for_size(kCleanLabels),
    kMergeTails, for_size(kThreadBranches), for_size(kCleanLabels),
    kPackBlocks, for_size(kCleanLabels), for_size(kInvertBranches), kPlaceArms, kShortenJumps,
};
// clang-format on

}  // namespace

std::span<const Pass> machine_passes() { return kSchedule; }

}  // namespace xcc
