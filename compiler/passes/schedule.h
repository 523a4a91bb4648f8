#pragma once

#include <span>

#include "compiler/pipeline/pass.h"

namespace xcc {

// The passes that run before the byte split, in order.
std::span<const Pass> word_passes();

}  // namespace xcc
