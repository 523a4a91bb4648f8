#pragma once

#include <span>

#include "compiler/pipeline/pass.h"

namespace xcc {

// The passes over machine code, in the order in which they run.
std::span<const Pass> machine_passes();

}  // namespace xcc
