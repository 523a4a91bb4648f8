// Where the debugger's commands come from.
#pragma once

#include "sim/debug/debugger.h"

namespace xcc::sim {

// Commands from standard input. On a terminal there is a prompt with line editing and history, an
// empty line repeats the last command, and Ctrl-C stops the running program.
Console standard_console();

}  // namespace xcc::sim
