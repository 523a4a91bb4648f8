#include "fuzz/oracles/builder.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "compiler/driver/inputs.h"
#include "compiler/frontend/frontend.h"
#include "compiler/frontend/interrupts/handlers.h"
#include "compiler/link/linker.h"
#include "compiler/pipeline/order/catalogue.h"
#include "compiler/pipeline/text_passes.h"
#include "fuzz/oracles/board_run.h"
#include "semantics/ir/text.h"
#include "semantics/mir/text.h"
#include "semantics/support/files.h"

namespace xcc::fuzz {

namespace fs = std::filesystem;

static constexpr std::string_view kPassFlag = "--pass=";

static std::vector<std::string> passes_in(const Flags& flags, const Options& options) {
  std::vector<std::string> passes;
  for (const std::string& flag : flags) {
    if (flag.starts_with(kPassFlag))
      passes.emplace_back(pass_named(flag.substr(kPassFlag.size()), options).name);
  }
  return passes;
}

Flags all_flags(const Case& program, const Flags& build) {
  Flags flags = program.shared_flags;
  flags.insert(flags.end(), build.begin(), build.end());
  return flags;
}

// Its inputs are those beside the case's own text.
static Command command_of(const Case& program, const Flags& flags) {
  Flags arguments = all_flags(program, flags);
  std::erase_if(arguments, [](const std::string& flag) {
    return flag.starts_with(kPassFlag) || is_run_flag(flag);
  });
  arguments.insert(arguments.begin(), "case.c");
  Command command = parse_command_line(arguments);
  command.inputs.erase(command.inputs.begin());
  return command;
}

bool needs_board(const Case& program) {
  const Flags& flags = program.builds.at(0);
  const Command command = command_of(program, flags);
  return command.target != Command().target || !command.layout.empty() ||
         std::ranges::any_of(all_flags(program, flags), is_run_flag);
}

Flags flags_for_gcc(const Case& program) {
  const Command command = command_of(program, program.builds.at(0));
  Flags flags{"-iquote", fs::absolute(program.name).parent_path()};
  for (const std::string& folder : command.frontend.include_paths)
    flags.push_back("-I" + fs::absolute(folder).string());
  for (const auto& [text, is_definition] : command.frontend.macros)
    flags.push_back((is_definition ? "-D" : "-U") + text);
  for (const std::string& path : command.inputs) flags.push_back(fs::absolute(path));
  return flags;
}

void check_flags(const Case& program) {
  write_case(program);  // a finding must be able to hold them
  for (const Flags& flags : program.builds) {
    const Command command = command_of(program, flags);
    passes_in(flags, command.options);
    run_settings_of(all_flags(program, flags));
    const Inputs inputs(command);
    for (const std::string& path : command.inputs) inputs.kind_of(path);
  }
}

const Step* first_failure(const Report& report) {
  if (report.verdict != Verdict::refuted && !report.rolled_back.empty())
    return &report.rolled_back.front();
  if (report.verdict == Verdict::proved) return nullptr;
  return &*std::ranges::find(report.steps, report.verdict, &Step::verdict);
}

std::string name_step(const std::string& pass, const std::string& function) {
  return fmt::format("'{}' on {}", pass,
                     function.empty() ? "the whole program" : "'" + function + "'");
}

std::string describe_failure(const Step& step) {
  return fmt::format("the checker {} {}: {}",
                     step.verdict == Verdict::refuted ? "refutes" : "cannot prove",
                     name_step(step.pass, step.function), step.reason);
}

Builder::Builder(const Case& program) : program_(program) {
  const Command command = command_of(program, program.builds.at(0));
  Inputs inputs(command);
  target_ = inputs.target();
  const std::string extension = extension_of(program.name);
  if (extension == ".mir") {
    machine_symbols_ = mir::parse(program.text, program.name).symbols;
    return;
  }
  module_ = extension == ".ir" ? ir::parse(program.text, program.name)
                               : compile_c_text(program.text, program.name, inputs.frontend());
  if (!module_->entry || !command.inputs.empty()) {
    Options of_objects;  // each build has its own
    std::vector<NamedUnit> own;
    own.push_back({program.name, std::move(*module_)});
    module_ = inputs.link(of_objects, std::move(own));
  }
  prepare_handlers(*module_, target_, {target_.nmi_handler, target_.irq_handler}, command.frontend);
}

Options Builder::options_of(const Flags& flags) const {
  return command_of(program_, flags).options;
}

// With no further optimisation.
Build Builder::build_text(const std::string& text, Validation validation) const {
  if (module_)
    return xcc::build(ir::parse(text, program_.name), target_,
                      {.level = Level::O0, .validation = validation});
  return {.image = link(mir::parse(text, program_.name), target_)};
}

Build Builder::build(const Flags& flags, const Options& options) const {
  const std::vector<std::string> passes = passes_in(flags, options);
  if (module_ && passes.empty()) return xcc::build(*module_, target_, options);
  const TextResult result = module_
                                ? run_passes_on_text(print(*module_), "case.ir", passes, options)
                                : run_passes_on_text(program_.text, "case.mir", passes, options);
  const Report& earlier = result.report;
  const bool has_failed = first_failure(earlier) != nullptr;
  Build built = build_text(result.text, has_failed ? Validation::off : options.validation);
  if (has_failed) {
    built.report = earlier;
  } else {
    built.report.steps.insert(built.report.steps.begin(), earlier.steps.begin(),
                              earlier.steps.end());
  }
  return built;
}

}  // namespace xcc::fuzz
