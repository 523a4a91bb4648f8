// The C library, as IR, one definition at a time.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "compiler/frontend/options.h"
#include "semantics/ir/ir.h"

namespace xcc::c {

// The source file under runtime/libc that defines each external name.
std::map<std::string, std::string_view> index_library();

class Library {
 public:
  // The macros say what the target is.
  explicit Library(std::vector<MacroOption> macros = {}) : options_{.macros = std::move(macros)} {}

  // Leaves out of the library what this program cannot need. All its own units must be in it.
  void fit_to(const ir::Module& program);

  // A module that defines `name`, and only declares what that refers to. A unit is compiled when
  // it is first needed. Its static names become external ones, with the unit's name in front.
  std::optional<ir::Module> definition_of(const std::string& name);

 private:
  const ir::Module& unit(std::string_view path);

  std::map<std::string, std::string_view> paths_ = index_library();
  FrontendOptions options_;
  std::map<std::string_view, ir::Module> units_;
};

}  // namespace xcc::c
