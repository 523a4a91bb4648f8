// xcc-peep: optimises, trims and splits assembly from any compiler.
#include "compiler/peep/command.h"
#include "compiler/peep/flags.h"

int main(int argc, char** argv) {
  using namespace xcc;
  return run_tool("xcc-peep", [&] {
    CLI::App app("Optimises 6502 assembly in ca65's syntax, from any compiler.", "xcc-peep");
    peep::Command command;
    peep::Settings& settings = command.settings;
    app.add_option("FILE", command.input, "The assembly to read")->required();
    app.add_option("-o", command.output, "Where to write the result, instead of standard output");
    app.add_option("-I", settings.dialect.include_folders, "A folder in which to look for includes")
        ->allow_extra_args(false);
    app.add_flag("--validate", settings.validates, "Prove each step");
    app.add_flag("--patterns", command.lists_patterns,
                 "List the patterns, with what each has saved");
    peep::add_flags(app, settings.dialect);
    app.add_flag_callback(
        "--small", [&] { settings.may_spend = false; },
        "Keep all the bytes that are saved, and spend none on speed");
    app.add_flag_callback(
           "--no-peephole", [&] { command.rewrites = false; }, "Change no instruction")
        ->excludes("--validate", "--patterns", "--small");
    app.add_flag("--remove-unused", command.removes_unused, "Remove what the exports do not need");
    app.add_option("--root", command.roots, "Remove what these names do not need")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->option_text("NAME,...");
    app.add_option("--needed-by", command.programs, "Remove what this program does not need")
        ->allow_extra_args(false)
        ->option_text("PROGRAM.s");
    app.add_option("--split", command.split_folder, "Write a file for each exported routine there")
        ->option_text("FOLDER")
        ->excludes("-o");
    return parse_command_line(app, argc, argv) ? peep::run(command) : kSuccess;
  });
}
