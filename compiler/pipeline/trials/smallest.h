// At -Os, finds by trial builds which of the doubtful passes make this program smaller.
#pragma once

#include "compiler/pipeline/build.h"

namespace xcc {

// The smallest of the builds that `build_with` gives; its `options` make it again. It is never
// larger than with either cap at 0. Throws DoesNotFit.
Build find_smallest(const Options& options, const std::function<Build(const Options&)>& build_with);

}  // namespace xcc
