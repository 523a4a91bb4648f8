#pragma once

#include "compiler/frontend/ast/ast.h"

namespace xcc::c {

// The Symbol::description of a variable or a function.
std::string describe(const Entity& entity, bool is_parameter);

}  // namespace xcc::c
