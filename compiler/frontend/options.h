// What the command line says of reading C.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace xcc {

struct MacroOption {
  std::string text;  // NAME, or for a definition also NAME=VALUE
  bool is_definition = true;
};

struct FrontendOptions {
  std::vector<std::string> include_paths;
  std::vector<MacroOption> macros;         // in the order of -D and -U
  std::vector<std::string> first_headers;  // -include
  std::vector<std::string> warning_flags;  // what follows each -W, in order
  bool is_silent = false;                  // -w
  long standard_version = 201710;          // __STDC_VERSION__, or 0 for none
  bool marks_lines = true;                 // in preprocessed text
  // Each variable and function gets its Symbol::description. No pass reads those, so the code stays
  // the same.
  bool describes_symbols = false;
  // Gets the warnings of a unit that has no errors. Without it they are dropped.
  std::function<void(std::string_view)> print_warnings;
  // Gets the bytes of each file that is read, headers included.
  std::function<void(const std::string& path, std::string_view contents)> on_read;
};

}  // namespace xcc
