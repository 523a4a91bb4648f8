// Runs an xcc command, from its inputs to the files that it writes.
#pragma once

#include "compiler/driver/command_line.h"
#include "semantics/support/error.h"

namespace xcc {

// Does what an xcc command asks. Throws InputError and UsageError.
ExitStatus run_command(Command command);

}  // namespace xcc
