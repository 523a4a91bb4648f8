// From a seed to a case. One version of xcc and of Csmith always makes the same case of it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "fuzz/oracles/case.h"

namespace xcc::fuzz {

std::vector<std::string> generator_names();

// Nothing if the generator fails on that seed. The case asks for the AVR if it means the same
// there. Throws UsageError if there is no such generator.
std::optional<Case> generate_case(const std::string& generator, uint32_t seed);

}  // namespace xcc::fuzz
