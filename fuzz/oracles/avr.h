// An oracle that shares nothing with xcc: avr-gcc has our data model, and simavr runs its code.
#pragma once

#include <optional>
#include <string>

namespace xcc::fuzz {

// What a generated program prints there, or nothing if it does not compile or finish.
std::optional<std::string> output_on_avr(const std::string& source);

}  // namespace xcc::fuzz
