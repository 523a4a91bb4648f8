// The order of the machine passes.
#pragma once

#include <span>

#include "compiler/pipeline/pass.h"

namespace xcc {

std::span<const Pass> machine_passes();

}  // namespace xcc
