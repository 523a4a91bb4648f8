// Assembles a file in ca65's syntax. docs/assembly.md says what it may hold.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "semantics/ir/ir.h"

namespace xcc::ca65 {

// C sees `_name` as `name`. Any other import or export gets this prefix, which hides it from C.
inline constexpr std::string_view kHiddenPrefix = "asm:";

struct File {
  std::string path, contents;
};

struct Settings {
  // Finds what `.include` or `.incbin` names, given the path of the file that names it.
  std::function<std::optional<File>(const std::string& name, const std::string& from)> find;
  std::function<void(std::string_view)> print;  // gets the lines of `.warning` and `.out`
  std::vector<std::string> definitions;         // NAME or NAME=VALUE
};

// A unit with a global FILE:SEGMENT for each segment, and a label for each import and export.
// Throws InputError, with the place.
ir::Module assemble(const File& source, const Settings& settings = {});

}  // namespace xcc::ca65
