// The tests prove the runtime's routines. A build only checks that it holds those very routines.
#pragma once

#include <optional>
#include <string>

#include "semantics/mir/mir.h"

namespace xcc::verifier {

// The SHA-256 of a routine's contract and code, and of the name, size and role of each symbol that
// they mention. It does not depend on the ids or the addresses of symbols.
std::string digest_of_routine(const mir::Program& program, const mir::Function& fn);

// The name of a function that is marked `is_runtime` and is not a proved routine, if there is one.
std::optional<std::string> find_unproved_routine(const mir::Program& program);

}  // namespace xcc::verifier
