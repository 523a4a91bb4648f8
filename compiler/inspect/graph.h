// Control-flow graphs for Graphviz.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace xcc {

// One function, as the printer of IR or of machine code gives it.
struct PrintedFunction {
  std::string name, text;
  std::string title;
};

// Each of those in the text of a function, a module or a program, with its name as its title.
std::vector<PrintedFunction> functions_in(std::string_view text);

// A box of blocks for each function, in the DOT language.
std::string draw_graphs(std::span<const PrintedFunction> functions);

}  // namespace xcc
