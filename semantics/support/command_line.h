// For a tool's main only: CLI11 is slow to compile.
#pragma once

#include <CLI/CLI.hpp>

#include "semantics/support/error.h"

namespace xcc {

// Adds --version, and parses. Gives false after --help or --version, and throws UsageError.
inline bool parse_command_line(CLI::App& app, int argc, char** argv) {
  app.set_version_flag("--version", app.get_name() + " " XCC_VERSION);
  try {
    app.parse(argc, argv);
    return true;
  } catch (const CLI::Success& request) {
    app.exit(request);
    return false;
  } catch (const CLI::ParseError& error) {
    throw UsageError(error.what());
  }
}

}  // namespace xcc
