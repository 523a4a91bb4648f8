// From a linked module to machine code: the order of the stages.
#pragma once

#include "compiler/pipeline/running/runner.h"

namespace xcc {

// Gives an empty program if the runner has failed.
mir::Program compile(ir::Module module, const Target& target, Runner& runner,
                     const HandlerStacks& handlers = {});

// The options of a build that is thrown away, so that nothing of it is proved or shown.
Options for_trial(Options options);

// Before the linker has lengthened any branch.
size_t count_instructions(const mir::Function& fn);

}  // namespace xcc
