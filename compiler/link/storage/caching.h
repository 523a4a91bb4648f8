// Moves const objects into the fast memory that is left when all else has its place.
#pragma once

#include <functional>

#include "compiler/link/layout.h"

namespace xcc::linker {

// Throws DoesNotFit.
using Plan = std::function<Layout(const Storage&)>;

// The layout with as many constants cached as the options and the room allow.
Layout cache_constants(const mir::Program& program, const Survey& survey, const Storage& storage,
                       const Target& target, const Options& options, const Plan& plan);

}  // namespace xcc::linker
