// An object file: one unit as IR text, behind a header. docs/xcc.md describes the form.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "compiler/pipeline/options.h"
#include "semantics/ir/ir.h"

namespace xcc {

inline constexpr unsigned kObjectVersion = 1;

struct Object {
  ir::Module unit;
  // What the command that made it asked for, which can only happen when it is linked. The file
  // keeps the level, the caps, const caching, -flocal and whether to validate.
  Options options;
  bool has_level = true;  // assembly has none
  std::string machine;    // empty for the default one, which says nothing of where the code may run
};

std::string write_object(const Object& object);

// Throws InputError, with `name`.
Object read_object(std::string_view file, const std::string& name);

}  // namespace xcc
