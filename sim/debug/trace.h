// Shows what the machine is about to do.
#pragma once

#include <string>

#include "sim/debug/source_map.h"
#include "sim/machine/programs.h"

namespace xcc::sim {

// The instruction at an address, in ca65 syntax.
std::string disassemble(const Machine& machine, uint16_t address);

// As "N--I-C".
std::string flags_of(const Machine& machine);

// The next instruction, the registers before it, and the cycles so far.
std::string trace_line(const Machine& machine);

// Writes a line on `log` for each instruction, which ends with the source where a line begins.
Outcome run_traced(Computer& computer, const SourceMap& map, std::FILE* log);

}  // namespace xcc::sim
