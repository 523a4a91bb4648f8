// Random machine code that ends, for testing the passes on it.
#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace xcc::mir {

// A whole program. Each choice, of any value, picks one line of its main loop.
std::string random_program_text(std::span<const uint16_t> choices);

}  // namespace xcc::mir
