#include <fmt/core.h>

#include "compiler/pipeline/catalogue.h"
#include "compiler/pipeline/text_passes.h"
#include "semantics/support/command_line.h"
#include "semantics/support/files.h"

int main(int argc, char** argv) {
  using namespace xcc;
  return run_tool("xcc-opt", [&] {
    CLI::App app("Runs passes on the text of IR (.ir) or of machine code (.mir).", "xcc-opt");
    std::vector<std::string> passes;
    std::string input, output = "-", validation;
    bool lists = false;
    Options options;
    app.add_option("FILE", input, "The code to read");
    app.add_option("--pass", passes, "A pass to run; repeat it, or separate names by commas")
        ->delimiter(',')
        ->allow_extra_args(false);
    app.add_option("-o", output, "Where to write the result, instead of standard output");
    app.add_flag("--validate{on}", validation, "Prove each step; with =z3, cross-check with Z3")
        ->check(CLI::IsMember({"on", "z3"}));
    app.add_option("--inline-cap", options.leaf_inline_cap, "As xcc's -Fli");
    app.add_option("--unroll-cap", options.unroll_cap, "As xcc's -Flu");
    app.add_flag("--list-passes", lists, "List the passes");
    if (!parse_command_line(app, argc, argv)) return kSuccess;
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
    write_file(output, result.text);
    return kSuccess;
  });
}
