// Describes variables and functions for the debugger.
#pragma once

#include <unordered_set>

#include "compiler/frontend/ast/ast.h"

namespace xcc::c {

// Structs that point to each other are reached from very many variables, so the members of each
// are given only once in a unit.
class Describer {
 public:
  // The Symbol::description. `owner` is the function of a local, and otherwise the entity itself.
  std::string describe(const Entity& entity, const Entity& owner);

 private:
  std::unordered_map<const Tag*, uint32_t> numbers_;
  std::unordered_set<const Tag*> told_;  // by a symbol that linking is sure to keep
};

}  // namespace xcc::c
