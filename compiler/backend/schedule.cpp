#include "compiler/backend/schedule.h"

#include "compiler/backend/bytes/passes.h"
#include "compiler/passes/passes.h"

namespace xcc {

using namespace backend;

// clang-format off
static constexpr Pass kSchedule[] = {
    kFollowSteps, kFollowIndexes, kChainIndexes, kSplitIndexed,
    kSplitBytes, kSplitBytes, kRemoveDeadCode, kPropagateConstants, kCleanCfg,
    kSimplifyBytes, kNumberValues, kRemoveDeadCode, kCleanCfg,
    kSkipCarries, kSplitBytes, kCutBlocks,
};
// clang-format on

std::span<const Pass> byte_passes() { return kSchedule; }

}  // namespace xcc
