// The order of the byte passes.
#pragma once

#include <span>

#include "compiler/pipeline/pass.h"

namespace xcc {

// The passes between the word passes and selection. Those of level O0 must run.
std::span<const Pass> byte_passes();

}  // namespace xcc
