// Reads a program in any format, and gives it the computer that it is for.
#pragma once

#include <memory>

#include "sim/machine/computer.h"

namespace xcc::sim {

// The contents say what the format is. Throws InputError, with `name` and the place.
Image read_program(std::string_view file, const std::string& name);

// The image must outlive it.
std::unique_ptr<Computer> computer_for(const Image& image, const Settings& settings);

Outcome run_program(const Image& image, const Settings& settings = {});

}  // namespace xcc::sim
