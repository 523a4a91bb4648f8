// What some steps make possible. It is done only after they have changed something, and where it
// can be, only to what they changed.
#pragma once

#include "compiler/pipeline/running/runner.h"

namespace xcc {

// `changed` is what the runner gave for the pass.
void follow_up(const Pass& pass, const Functions& changed, ir::Module& module, Runner& runner);

}  // namespace xcc
