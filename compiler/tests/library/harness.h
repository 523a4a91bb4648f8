// Runs the C programs of this folder on the simulator, to compare the library with the host's.
#pragma once

#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "compiler/pipeline/build.h"

namespace xcc::library_test {

// `usual`, unless XCC_LIBRARY_CASES asks for another number.
size_t case_count(size_t usual);

// With no step rolled back.
Build build_proved(const std::string& name, const std::vector<std::string>& macros = {});

// Gives the program one line for each case, and returns the line that it wrote for each.
std::vector<std::string> answers(const Build& built, const std::vector<std::string>& cases);

// The numbers in a line that `put_bytes` wrote.
std::vector<uint64_t> numbers_in(const std::string& line);

// Random bits, in which long runs of zeros and ones are common.
uint64_t random_pattern(std::mt19937_64& random);
// The bits of a float or double. Exponents favour both ends and the middle.
uint64_t random_float_bits(std::mt19937_64& random, unsigned width, unsigned fraction_bits);

}  // namespace xcc::library_test
