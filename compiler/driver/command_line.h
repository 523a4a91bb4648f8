// xcc's gcc-style command line.
#pragma once

#include <span>

#include "compiler/frontend/options.h"
#include "compiler/pipeline/options.h"

namespace xcc {

struct Command {
  // Of two that are asked for, the later in this list wins.
  enum class Action : uint8_t { image, assembly, ir, preprocess, list_passes, version, help };

  Action action = Action::image;
  std::vector<std::string> inputs;
  std::string output, map, report, layout;  // each empty if it is not given
  std::string target = "atari";
  bool is_quiet = false;
  FrontendOptions frontend;
  Options options;
  std::vector<std::string> warnings;  // about the flags themselves
};

// Throws UsageError. The arguments leave out the program's name.
Command parse_command_line(std::span<const std::string> arguments);

std::string command_line_help();

}  // namespace xcc
