// Which passes run on words, and in what order.
#pragma once

#include <span>

#include "compiler/pipeline/pass.h"

namespace xcc {

// Those that do what the source asks for, and so run first, and at every level.
std::span<const Pass> requested_passes();

// The passes that run before the byte split, in order.
std::span<const Pass> word_passes();

}  // namespace xcc
