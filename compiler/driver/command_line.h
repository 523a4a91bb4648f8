// xcc's gcc-style command line.
#pragma once

#include <span>

#include "compiler/frontend/options.h"
#include "compiler/inspect/inspection.h"
#include "compiler/pipeline/options.h"

namespace xcc {

// The rules for make that the -M flags ask for.
struct Dependencies {
  bool are_wanted = false;  // beside the output
  bool has_phony_targets = false;
  std::string file;
  std::string targets;
};

struct Command {
  // Of two that are asked for, the later in this list wins.
  enum class Action : uint8_t {
    image,
    object,
    assembly,
    ir,
    check,
    preprocess,
    dependencies,
    list_passes,
    print_pipeline,
    version,
    help
  };

  Action action = Action::image;
  std::vector<std::string> inputs;  // a library is here as -lNAME
  std::set<std::string> c_inputs;   // those that are C whatever their names
  bool takes_c = false;             // after -x c
  bool lists_macros = false;
  std::vector<std::string> library_paths;
  std::string output, map, listing, report, layout;  // each empty if it is not given
  std::string target = "atari";
  bool is_quiet = false;
  bool has_level = false;
  Dependencies dependencies;
  FrontendOptions frontend;
  Options options;
  std::vector<std::string> pass_libraries;  // as --load-pass has them
  std::string pipeline_file;
  Inspection inspection;
  std::vector<std::string> warnings;  // about the flags themselves
};

// Throws UsageError. The arguments leave out the program's name.
Command parse_command_line(std::span<const std::string> arguments);

std::string command_line_help();

}  // namespace xcc
