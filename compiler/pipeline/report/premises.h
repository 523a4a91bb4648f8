// What the proof of a build takes for granted.
#pragma once

#include "compiler/pipeline/report/report.h"
#include "semantics/image/image.h"
#include "semantics/mir/mir.h"

namespace xcc {

// Sets the report's `trusted` and `assumptions`.
void add_premises(Report& report, const mir::Program& program, const Image& image);

}  // namespace xcc
