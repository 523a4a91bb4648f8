#include <fmt/core.h>

#include <filesystem>

#include "compiler/equivalence/compare.h"
#include "compiler/inspect/inspector.h"
#include "compiler/peep/command.h"
#include "compiler/peep/flags.h"
#include "compiler/pipeline/order/catalogue.h"
#include "compiler/pipeline/order/loading.h"
#include "compiler/pipeline/text_passes.h"
#include "semantics/support/command_line.h"
#include "semantics/support/files.h"

namespace xcc {

static void protect(const std::string& input, const std::string& output) {
  if (std::error_code ignored; std::filesystem::equivalent(input, output, ignored))
    throw UsageError(fmt::format("writing '{}' would overwrite an input", output));
}

static ExitStatus check(const std::array<std::string, 2>& paths, const FrontendOptions& options,
                        const std::string& replay, const std::string& output) {
  for (const std::string& path : paths) protect(path, output);
  auto versions = equivalence::read_versions(paths, options);
  const equivalence::Comparison result =
      replay.empty() ? equivalence::compare(std::move(versions))
                     : equivalence::replay(std::move(versions), read_text_file(replay), replay);
  fmt::print(stderr, "{}", result.messages);
  if (!result.replay.empty()) {
    write_file(output, result.replay);
    fmt::print(stderr, "xcc-opt: note: to see this run again, add --replay {}\n", output);
  }
  return exit_status_of(result.verdict);
}

static void add_research_options(CLI::App& app, CLI::Option* checks,
                                 std::vector<std::string>& libraries, Inspection& wanted) {
  for (CLI::Option* option :
       {app.add_option("--load-pass", libraries,
                       "A library of passes; without --pass, they are all run"),
        app.add_flag("--print-changes", wanted.prints_changes, "Print a diff after each step"),
        app.add_flag("--time-passes", wanted.times_passes, "Print each pass's time and effect"),
        app.add_flag("--remarks", wanted.prints_remarks, "Print the passes' reasons"),
        app.add_option("--cfg", wanted.graph_file, "Write control-flow graphs for Graphviz"),
        app.add_option("--dump-smt", wanted.smt_folder,
                       "Validate, and write the obligations to this folder as SMT-LIB"),
        app.add_option("--only-pass", wanted.passes, "Inspect only this pass"),
        app.add_option("--only-function", wanted.functions, "Inspect only this function")})
    option->allow_extra_args(false)->excludes(checks);
}

static void load(const std::vector<std::string>& libraries, Options& options) {
  for (const std::string& library : libraries) {
    if (!LoadRequest(library).neighbour.empty())
      throw UsageError("here the order of the --pass flags gives a loaded pass its place");
  }
  arrange_passes(options, libraries);
}

static ExitStatus run_passes(const std::string& input, std::span<const std::string> passes,
                             const Options& options, const Inspection& inspection,
                             const std::string& output) {
  protect(input, inspection.graph_file);
  const std::string text = read_text_file(input);
  TextResult result;
  Inspector inspector(inspection, options);
  inspector.watch([&](const Options& watched, const OnObligation& on_obligation) {
    result = run_passes_on_text(text, input, passes, watched, on_obligation);
  });
  if (options.validation != Validation::off)
    fmt::print(stderr, "{}", describe(result.report, "xcc-opt"));
  // Whoever names a pass wants that pass, so leaving it out is no success.
  ExitStatus status = exit_status_of(result.report.verdict);
  if (status == kSuccess && !result.report.rolled_back.empty()) status = kNotProved;
  std::vector<OutputFile> files;
  inspector.add_files([&] { return result.text; }, files);
  if (status == kSuccess) files.push_back({output, result.text});
  write_files(files);
  return status;
}

}  // namespace xcc

int main(int argc, char** argv) {
  using namespace xcc;
  return run_tool("xcc-opt", [&] {
    CLI::App app(
        "Runs passes on the text of IR (.ir) or of machine code (.mir), or compares two versions "
        "of a file.",
        "xcc-opt");
    std::vector<std::string> passes;
    std::vector<std::string> versions, macros, libraries;
    std::string input, output, validation, replay;
    FrontendOptions frontend;
    bool lists = false;
    Options options;
    peep::Dialect dialect;
    Inspection inspection;
    app.add_option("FILE", input, "The code to read");
    app.add_option("--pass", passes, "A pass to run; repeat it, or separate names by commas")
        ->delimiter(',')
        ->allow_extra_args(false);
    app.add_option("-o", output,
                   "Where to write the result, instead of standard output; with --check, the "
                   "replay, instead of replay.json");
    app.add_flag("--validate{on}", validation, "Prove each step; with =z3, cross-check with Z3")
        ->check(CLI::IsMember({"on", "z3"}));
    app.add_option("--inline-cap", options.leaf_inline_cap, "As xcc's -Fli");
    app.add_option("--unroll-cap", options.unroll_cap, "As xcc's -Flu");
    app.add_flag("--list-passes", lists, "List the passes");
    CLI::Option* const checks =
        app.add_option("--check", versions,
                       "Prove that AFTER behaves as BEFORE: two .c, two .ir or two .s files")
            ->expected(2)
            ->option_text("BEFORE AFTER")
            ->excludes("FILE", "--pass", "--validate");
    app.add_option("--replay", replay, "Only run the inputs that a refutation saved")
        ->needs(checks);
    app.add_option("-I", frontend.include_paths, "As xcc's -I")
        ->allow_extra_args(false)
        ->needs(checks);
    app.add_option("-D", macros, "As xcc's -D")->allow_extra_args(false)->needs(checks);
    for (CLI::Option* option : peep::add_flags(app, dialect)) option->needs(checks);
    add_research_options(app, checks, libraries, inspection);
    if (!parse_command_line(app, argc, argv)) return kSuccess;
    for (const std::string& macro : macros) frontend.macros.push_back({macro});
    if (!versions.empty() && extension_of(versions[0]) == ".s") {
      if (!replay.empty() || !macros.empty())
        throw UsageError("--replay and -D are not for assembly");
      dialect.include_folders = frontend.include_paths;
      return peep::check(versions[0], versions[1], dialect);
    }
    if (!versions.empty())
      return check({versions[0], versions[1]}, frontend, replay,
                   output.empty() ? "replay.json" : output);
    load(libraries, options);
    if (lists) {
      write_file("-", list_passes(options));
      return kSuccess;
    }
    if (input.empty()) throw UsageError("no input file");
    if (!validation.empty() || !inspection.smt_folder.empty())
      options.validation = validation == "z3" ? Validation::z3 : Validation::on;
    if (passes.empty()) {
      for (const Pass* pass : options.loaded_passes) passes.emplace_back(pass->name);
    }
    return run_passes(input, passes, options, inspection, output.empty() ? "-" : output);
  });
}
