// The packages of macros that ca65 has built in.
#pragma once

#include "semantics/ca65/module.h"

namespace xcc::ca65 {

// The macros that `.macpack` names. Throws Mistake.
File macro_package(const std::string& name);

}  // namespace xcc::ca65
