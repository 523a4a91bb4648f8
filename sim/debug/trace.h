// Shows what the machine is about to do.
#pragma once

#include <string>

#include "sim/machine/programs.h"

namespace xcc::sim {

// The instruction at an address, in ca65 syntax.
std::string disassemble(const Machine& machine, uint16_t address);

// The next instruction, the registers before it, and the cycles so far.
std::string trace_line(const Machine& machine);

// As run_program, with a line on `log` for each instruction.
Outcome run_traced(const Image& image, const Settings& settings, std::FILE* log);

}  // namespace xcc::sim
