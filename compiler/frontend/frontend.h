// C in, IR out. Everything here throws InputError, which holds all the messages of the run.
#pragma once

#include <string>
#include <vector>

#include "compiler/frontend/options.h"
#include "semantics/ir/ir.h"

namespace xcc {

// One translation unit. A name that ends in `.xc` chooses the dialect, and `-` is standard input.
ir::Module compile_c(const std::string& path, const FrontendOptions& options = {});
ir::Module compile_c_text(std::string_view text, const std::string& name,
                          const FrontendOptions& options = {});

// The text of a translation unit after preprocessing, and the macros that it leaves defined.
std::string preprocess_c(const std::string& path, const FrontendOptions& options = {});
std::string macros_of_c(const std::string& path, const FrontendOptions& options = {});

// The whole program: these units, the library routines that they need, and an `entry` that takes
// nothing and gives the i16 exit status. Only the routines named `__xcc_...` stay undefined.
ir::Module link_modules(std::vector<ir::Module> units);

// A unit, and the input file that messages say it is in.
struct NamedUnit {
  std::string name;
  ir::Module module;
};

// Gives a unit that defines a symbol, if there is one that it has not given yet.
using UnitSearch = std::function<std::optional<NamedUnit>(const std::string& symbol)>;

// As link_modules, and what is undefined is searched for before the library is asked. The options
// serve only for warnings.
ir::Module link_units(std::vector<NamedUnit> units, const UnitSearch& search,
                      const std::vector<MacroOption>& library_macros = {},
                      const FrontendOptions& options = {});

}  // namespace xcc
