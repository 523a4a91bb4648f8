// Every pass, by name.
#pragma once

#include <string>
#include <vector>

#include "compiler/pipeline/pass.h"

namespace xcc {

// Each pass once, in the order of its first run, and then those that the options have loaded.
std::vector<Pass> all_passes(const Options& options = {});

// Throws UsageError if there is none.
Pass pass_named(std::string_view name, const Options& options = {});

// For --list-passes: a line for each, with its lowest level and what it does.
std::string list_passes(const Options& options = {});

}  // namespace xcc
