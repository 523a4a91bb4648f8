// The --load-pass flags among those of a case.
#pragma once

#include "compiler/pipeline/options.h"
#include "fuzz/oracles/case.h"

namespace xcc::fuzz {

// With absolute paths, since a reduction runs in another folder. The libraries are loaded at once,
// so that a bad one is reported as such, and not as a finding.
Flags flags_to_load(const std::vector<std::string>& libraries);

// The usual ones, with the passes that the flags load.
Options options_with(const Flags& loads);

bool is_load(const std::string& flag);
Flags loads_in(Flags flags);

// The path in such a flag.
std::string library_of(const std::string& load);

}  // namespace xcc::fuzz
