// The flags that say how assembly is to be read. For a tool's main only, as CLI11 is slow to
// compile.
#pragma once

#include "compiler/peep/reading/listing.h"
#include "semantics/support/command_line.h"

namespace xcc::peep {

inline std::array<CLI::Option*, 2> add_flags(CLI::App& app, Dialect& dialect) {
  const auto choose = [&](const std::string& name) {
    dialect.profile = name == "cc65" ? Dialect::Profile::cc65 : Dialect::Profile::none;
  };
  return {app.add_option("--plain", dialect.plain, "Symbols of the assembly that are not volatile")
              ->delimiter(',')
              ->allow_extra_args(false)
              ->option_text("NAME,..."),
          app.add_option_function<std::string>(
                 "--profile", choose, "Whose conventions the assembly follows, if not as it says")
              ->check(CLI::IsMember({"cc65", "none"}))};
}

}  // namespace xcc::peep
