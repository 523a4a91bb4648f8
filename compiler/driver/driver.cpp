#include "compiler/driver/driver.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <thread>

#include "compiler/frontend/frontend.h"
#include "compiler/link/linker.h"
#include "compiler/pipeline/build.h"
#include "compiler/pipeline/catalogue.h"
#include "compiler/pipeline/report_page.h"
#include "semantics/ir/text.h"
#include "semantics/support/files.h"

namespace xcc {
namespace {

namespace fs = std::filesystem;
using Action = Command::Action;

std::string default_output(const Command& command) {
  if (command.action == Action::image) return "a.xex";
  if (command.action != Action::assembly) return "-";
  return fs::path(command.inputs[0]).filename().replace_extension(".s").string();
}

// A slip such as `-o game.c` must not cost the user a file.
void check_outputs(const Command& command) {
  std::vector<std::string> taken = command.inputs;
  taken.push_back(command.layout);
  for (const std::string& output : {command.output, command.map, command.report}) {
    std::error_code ignored;
    if (output.empty() || output == "-" || fs::is_character_file(output, ignored)) continue;
    for (const std::string& other : taken) {
      if (output == other || fs::equivalent(output, other, ignored)) {
        throw UsageError(
            fmt::format("writing '{}' would overwrite another file of this command", output));
      }
    }
    taken.push_back(output);
  }
}

ir::Module read_unit(const std::string& path, const FrontendOptions& options) {
  const std::string extension = extension_of(path);
  if (extension == ".c" || extension == ".i") return compile_c(path, options);
  if (extension != ".ir")
    throw UsageError(fmt::format("'{}' is not supported: an input must end in .c or .ir", path));
  if (options.on_read) options.on_read(path, read_file(path));
  return ir::parse(read_text_file(path), path);
}

// The errors of all the files are reported together.
std::vector<ir::Module> read_units(const Command& command) {
  std::vector<ir::Module> units;
  std::string errors;
  for (const std::string& path : command.inputs) {
    try {
      units.push_back(read_unit(path, command.frontend));
    } catch (const InputError& error) {
      const std::string_view text = error.what();
      errors += fmt::format("{}{}{}",
                            text.find("error: ") == std::string_view::npos ? "xcc: error: " : "",
                            text, text.ends_with('\n') ? "" : "\n");
    }
  }
  if (!errors.empty()) throw InputError(errors);
  return units;
}

std::string preprocessed_text(const Command& command) {
  std::string text;
  for (const std::string& path : command.inputs) text += preprocess_c(path, command.frontend);
  return text;
}

// A lone unit without `main` is no program, so it is printed as it stands.
std::string ir_text(const Command& command) {
  std::vector<ir::Module> units = read_units(command);
  const bool is_program =
      units.size() > 1 || std::ranges::count(units[0].symbols, "main", &Symbol::name) != 0;
  return ir::print(is_program ? link_modules(std::move(units)) : units[0]);
}

ExitStatus build_program(Command command) {
  std::map<std::string, std::string> digests;
  if (!command.report.empty()) {
    command.frontend.on_read = [&](const std::string& path, std::string_view contents) {
      digests[path] = sha256(contents);
    };
    if (!command.layout.empty())
      command.frontend.on_read(command.layout, read_file(command.layout));
  }
  const Target named = builtin_target(command.target);
  const Target target = command.layout.empty() ? named : read_target(command.layout);
  const ir::Module module = link_modules(read_units(command));
  Options options = command.options;
  options.proof_threads = std::min(std::thread::hardware_concurrency(), 8U);
  Build built = build(module, target, options);
  built.report.source_sha256 = std::move(digests);

  const Report& report = built.report;
  const bool is_proved = report.verdict == Verdict::proved;
  const bool is_clean = is_proved && report.rolled_back.empty();
  if (command.options.validation != Validation::off && !(command.is_quiet && is_clean)) {
    fmt::print(stderr, "{}", describe(report, "xcc"));
  }
  if (!command.report.empty()) {
    write_file(command.report, extension_of(command.report) == ".html" ? write_report_page(report)
                                                                       : write_json_report(report));
  }
  if (!is_proved) return exit_status_of(report.verdict);

  if (built.is_optimised && !command.is_quiet) {
    fmt::print(stderr, "xcc: optimised -O{} ({} → {} instructions)\n",
               static_cast<int>(command.options.level),
               count_unoptimised_instructions(module, target), built.image.instruction_count);
  }
  if (!command.map.empty()) {
    write_file(command.map, extension_of(command.map) == ".json" ? write_json_map(built.image)
                                                                 : write_text_map(built.image));
  }
  write_file(command.output, command.action == Action::assembly
                                 ? write_assembly(built.program, target)
                                 : built.file);
  return kSuccess;
}

std::string text_of(const Command& command) {
  switch (command.action) {
    case Action::help:
      return command_line_help();
    case Action::version:
      return "xcc " XCC_VERSION "\n";
    case Action::list_passes:
      return list_passes();
    case Action::preprocess:
      return preprocessed_text(command);
    default:
      return ir_text(command);
  }
}

}  // namespace

ExitStatus run_command(Command command) {
  if (command.output.empty() || command.action >= Action::list_passes) {
    command.output = default_output(command);
  }
  check_outputs(command);
  command.frontend.print_warnings = [](std::string_view text) { fmt::print(stderr, "{}", text); };
  if (!command.frontend.is_silent) {
    for (const std::string& warning : command.warnings) {
      fmt::print(stderr, "xcc: warning: {}\n", warning);
    }
  }
  if (command.action <= Action::assembly) return build_program(std::move(command));
  write_file(command.output, text_of(command));
  return kSuccess;
}

}  // namespace xcc
