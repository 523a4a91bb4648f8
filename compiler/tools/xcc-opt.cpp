// Runs single passes on text, or compares two versions of a file.
#include <fmt/core.h>

#include "compiler/equivalence/compare.h"
#include "compiler/inspect/inspector.h"
#include "compiler/peep/command.h"
#include "compiler/peep/flags.h"
#include "compiler/pipeline/order/catalogue.h"
#include "compiler/pipeline/order/loading.h"
#include "compiler/pipeline/text_passes.h"
#include "semantics/support/command_line.h"
#include "semantics/support/files.h"
#include "semantics/support/identity.h"

namespace xcc {
namespace {

struct Arguments {
  std::string input, output;
  // For running passes.
  std::vector<std::string> passes, libraries;
  std::string validation;
  bool lists_passes = false;
  Options options;
  Inspection inspection;
  // For --check.
  std::vector<std::string> versions, macros;
  std::string replay;
  FrontendOptions frontend;
  peep::Dialect dialect;
};

void add_pass_options(CLI::App& app, Arguments& given) {
  app.add_option("FILE", given.input, "The code to read");
  app.add_option("--pass", given.passes, "A pass to run; repeat it, or separate names by commas")
      ->delimiter(',')
      ->allow_extra_args(false);
  app.add_option("-o", given.output,
                 "Where to write the result, instead of standard output; with --check, the "
                 "replay, instead of replay.json");
  app.add_flag("--validate{on}", given.validation, "Prove each step; with =z3, cross-check with Z3")
      ->check(CLI::IsMember({"on", "z3"}));
  app.add_option("--inline-cap", given.options.leaf_inline_cap, "As xcc's -Fli");
  app.add_option("--unroll-cap", given.options.unroll_cap, "As xcc's -Flu");
  app.add_flag("--list-passes", given.lists_passes, "List the passes");
}

void add_check_options(CLI::App& app, Arguments& given) {
  app.add_option("--check", given.versions,
                 "Prove that AFTER behaves as BEFORE: two .c, two .ir or two .s files")
      ->expected(2)
      ->option_text("BEFORE AFTER")
      ->excludes("FILE", "--pass", "--validate");
  for (CLI::Option* option :
       {app.add_option("--replay", given.replay, "Only run the inputs that a refutation saved"),
        app.add_option("-I", given.frontend.include_paths, "As xcc's -I"),
        app.add_option("-D", given.macros, "As xcc's -D")})
    option->allow_extra_args(false)->needs("--check");
  for (CLI::Option* option : peep::add_flags(app, given.dialect)) option->needs("--check");
}

void add_research_options(CLI::App& app, Arguments& given) {
  Inspection& wanted = given.inspection;
  for (CLI::Option* option :
       {app.add_option("--load-pass", given.libraries,
                       "A library of passes; without --pass, they are all run"),
        app.add_flag("--print-changes", wanted.prints_changes, "Print a diff after each step"),
        app.add_flag("--time-passes", wanted.times_passes, "Print each pass's time and effect"),
        app.add_flag("--remarks", wanted.prints_remarks, "Print the passes' reasons"),
        app.add_option("--cfg", wanted.graph_file, "Write control-flow graphs for Graphviz"),
        app.add_option("--dump-smt", wanted.smt_folder,
                       "Validate, and write the obligations to this folder as SMT-LIB"),
        app.add_option("--only-pass", wanted.passes, "Inspect only this pass"),
        app.add_option("--only-function", wanted.functions, "Inspect only this function")})
    option->allow_extra_args(false)->excludes("--check");
}

ExitStatus check_assembly(Arguments given) {
  if (!given.replay.empty() || !given.macros.empty())
    throw UsageError("--replay and -D are not for assembly");
  given.dialect.include_folders = given.frontend.include_paths;
  return peep::check(given.versions[0], given.versions[1], given.dialect);
}

ExitStatus check(Arguments given) {
  const std::string output = given.output.empty() ? "replay.json" : given.output;
  refuse_overwriting(given.versions, {output});
  for (const std::string& macro : given.macros) given.frontend.macros.push_back({macro});
  auto versions =
      equivalence::read_versions({given.versions[0], given.versions[1]}, given.frontend);
  const equivalence::Comparison result =
      given.replay.empty()
          ? equivalence::compare(std::move(versions))
          : equivalence::replay(std::move(versions), read_text_file(given.replay), given.replay);
  fmt::print(stderr, "{}", result.messages);
  if (!result.replay.empty()) {
    write_file(output, result.replay);
    fmt::print(stderr, "xcc-opt: note: to see this run again, add --replay {}\n", output);
  }
  return exit_status_of(result.verdict);
}

void load(const std::vector<std::string>& libraries, Options& options) {
  for (const std::string& library : libraries) {
    if (!LoadRequest(library).neighbour.empty())
      throw UsageError("here the order of the --pass flags gives a loaded pass its place");
  }
  arrange_passes(options, libraries);
}

ExitStatus run_passes(Arguments given) {
  if (given.input.empty()) throw UsageError("no input file");
  refuse_overwriting({given.input}, {given.inspection.graph_file});
  Options& options = given.options;
  if (!given.validation.empty() || !given.inspection.smt_folder.empty())
    options.validation = given.validation == "z3" ? Validation::z3 : Validation::on;
  if (given.passes.empty()) {
    for (const Pass* pass : options.loaded_passes) given.passes.emplace_back(pass->name);
  }
  const std::string text = read_text_file(given.input);
  TextResult result;
  Inspector inspector(given.inspection, options);
  inspector.watch([&](const Options& watched, const OnObligation& on_obligation) {
    result = run_passes_on_text(text, given.input, given.passes, watched, on_obligation);
  });
  if (options.validation != Validation::off)
    fmt::print(stderr, "{}", describe(result.report, "xcc-opt"));
  // Whoever names a pass wants that pass, so leaving it out is no success.
  ExitStatus status = exit_status_of(result.report.verdict);
  if (status == kSuccess && !result.report.rolled_back.empty()) status = kNotProved;
  std::vector<OutputFile> files;
  inspector.add_files([&] { return result.text; }, files);
  if (status == kSuccess) files.push_back({given.output.empty() ? "-" : given.output, result.text});
  write_files(files);
  return status;
}

}  // namespace
}  // namespace xcc

int main(int argc, char** argv) {
  using namespace xcc;
  return run_tool("xcc-opt", [&] {
    CLI::App app(
        "Runs passes on the text of IR (.ir) or of machine code (.mir), or compares two versions "
        "of a file.",
        "xcc-opt");
    Arguments given;
    add_pass_options(app, given);
    add_check_options(app, given);
    add_research_options(app, given);
    if (!parse_command_line(app, argc, argv)) return kSuccess;
    if (!given.versions.empty())
      return extension_of(given.versions[0]) == ".s" ? check_assembly(given) : check(given);
    load(given.libraries, given.options);
    if (!given.lists_passes) return run_passes(given);
    write_file("-", list_passes(given.options));
    return kSuccess;
  });
}
