// Every pass, by name.
#pragma once

#include <string>
#include <vector>

#include "compiler/pipeline/pass.h"

namespace xcc {

// Each pass once, in the order of its first run.
std::vector<Pass> all_passes();

// Throws UsageError if there is none.
Pass pass_named(std::string_view name);

// For --list-passes: a line for each, with its lowest level and what it does.
std::string list_passes();

}  // namespace xcc
