#include <fmt/core.h>

#include <filesystem>

#include "compiler/equivalence/compare.h"
#include "compiler/pipeline/catalogue.h"
#include "compiler/pipeline/text_passes.h"
#include "semantics/support/command_line.h"
#include "semantics/support/files.h"

namespace xcc {

static ExitStatus check(const std::array<std::string, 2>& paths, const FrontendOptions& options,
                        const std::string& replay, const std::string& output) {
  for (const std::string& path : paths) {
    if (std::error_code ignored; std::filesystem::equivalent(path, output, ignored))
      throw UsageError(fmt::format("writing '{}' would overwrite an input", output));
  }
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

}  // namespace xcc

int main(int argc, char** argv) {
  using namespace xcc;
  return run_tool("xcc-opt", [&] {
    CLI::App app(
        "Runs passes on the text of IR (.ir) or of machine code (.mir), or compares two versions "
        "of a file.",
        "xcc-opt");
    std::vector<std::string> passes;
    std::vector<std::string> versions, macros;
    std::string input, output, validation, replay;
    FrontendOptions frontend;
    bool lists = false;
    Options options;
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
                       "Prove that AFTER behaves as BEFORE: two .c or two .ir files")
            ->expected(2)
            ->option_text("BEFORE AFTER")
            ->excludes("FILE", "--pass", "--validate");
    app.add_option("--replay", replay, "Only run the inputs that a refutation saved")
        ->needs(checks);
    app.add_option("-I", frontend.include_paths, "As xcc's -I")
        ->allow_extra_args(false)
        ->needs(checks);
    app.add_option("-D", macros, "As xcc's -D")->allow_extra_args(false)->needs(checks);
    if (!parse_command_line(app, argc, argv)) return kSuccess;
    for (const std::string& macro : macros) frontend.macros.push_back({macro});
    if (!versions.empty())
      return check({versions[0], versions[1]}, frontend, replay,
                   output.empty() ? "replay.json" : output);
    if (lists) {
      write_file("-", list_passes());
      return kSuccess;
    }
    if (input.empty()) throw UsageError("no input file");
    if (!validation.empty())
      options.validation = validation == "z3" ? Validation::z3 : Validation::on;

    const TextResult result = run_passes_on_text(read_text_file(input), input, passes, options);
    if (options.validation != Validation::off)
      fmt::print(stderr, "{}", describe(result.report, "xcc-opt"));
    // Whoever names a pass wants that pass, so leaving it out is no success.
    const ExitStatus status = exit_status_of(result.report.verdict);
    if (status != kSuccess || !result.report.rolled_back.empty())
      return status != kSuccess ? status : kNotProved;
    write_file(output.empty() ? "-" : output, result.text);
    return kSuccess;
  });
}
