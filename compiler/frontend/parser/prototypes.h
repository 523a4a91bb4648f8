// The types of the library's functions, for calls that no declaration in the program covers. The
// library's headers are read when one is first asked for.
#pragma once

#include <map>

#include "compiler/frontend/ast/ast.h"

namespace xcc::c {

class Prototypes {
 public:
  // The declaration, if there is one.
  const Entity* find(std::string_view name);

 private:
  Sources sources_;
  Unit unit_;
  std::map<std::string_view, const Entity*> functions_;
};

}  // namespace xcc::c
