#include "compiler/driver/command_line.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <map>

#include "compiler/driver/dependencies.h"
#include "compiler/frontend/lexer/lexer.h"
#include "compiler/frontend/source/warnings.h"
#include "compiler/pipeline/order/catalogue.h"
#include "compiler/pipeline/order/loading.h"
#include "semantics/support/error.h"

namespace xcc {
namespace {

using Action = Command::Action;

// One use of a flag.
struct Use {
  Command& command;
  std::string_view flag;
  std::string value;

  [[noreturn]] void refuse(std::string_view wanted) const {
    throw UsageError(fmt::format("{} needs {}, not '{}'", flag, wanted, value));
  }

  unsigned number() const {
    unsigned result = 0;
    const char* end = value.data() + value.size();
    const auto [stop, problem] = std::from_chars(value.data(), end, result);
    if (problem != std::errc{} || stop != end) refuse("a whole number from 0 to 4294967295");
    return result;
  }
};

enum class Takes : uint8_t {
  nothing,
  suffix,  // -Wall
  value,   // -Idir or -I dir; --map=FILE or --map FILE
};

struct Flag {
  std::string_view name;
  Takes takes = Takes::nothing;
  void (*apply)(const Use&) = nullptr;
  std::string_view operand, help;
};

template <Action kAction>
void ask_for(const Use& use) {
  use.command.action = std::max(use.command.action, kAction);
}

template <std::string Command::* kField>
void set(const Use& use) {
  use.command.*kField = use.value;
}

template <bool kIsDefinition>
void add_macro(const Use& use) {
  const bool is_named = c::first_token(use.value).is(c::Token::Kind::identifier);
  if (!is_named || use.value.find_first_of("\r\n") != std::string::npos) {
    use.refuse("a macro on one line");
  }
  use.command.frontend.macros.push_back({use.value, kIsDefinition});
}

void set_level(const Use& use) {
  static const std::map<std::string, Level> kByName{
      {"0", Level::O0}, {"", Level::O1},  {"g", Level::O1}, {"1", Level::O1},
      {"2", Level::O2}, {"3", Level::O3}, {"s", Level::Os}, {"z", Level::Os}};
  if (!kByName.contains(use.value)) use.refuse("a level from 0 to 3, or s");
  use.command.options.level = kByName.at(use.value);
  use.command.has_level = true;
}

void set_standard(const Use& use) {
  static const std::map<std::string, long> kVersions{{"89", 0},      {"90", 0},      {"99", 199901},
                                                     {"11", 201112}, {"17", 201710}, {"18", 201710},
                                                     {"2x", 202311}, {"23", 202311}};
  for (const auto& [year, version] : kVersions) {
    if (use.value != "c" + year && use.value != "gnu" + year) continue;
    use.command.frontend.standard_version = version;
    return;
  }
  use.refuse("c89, c99, c11, c17 or c23");
}

void set_language(const Use& use) {
  if (use.value != "c" && use.value != "none") use.refuse("c or none");
  use.command.takes_c = use.value == "c";
}

void add_warning_flag(const Use& use) {
  // As in gcc, there is no harm in turning off a warning that is never given.
  if (!c::is_warning_flag(use.value) && !use.value.starts_with("no-")) {
    use.command.warnings.push_back(fmt::format("unknown warning option '-W{}'", use.value));
  }
  use.command.frontend.warning_flags.push_back(use.value);
}

void validate(const Use& use) {
  Validation& validation = use.command.options.validation;
  validation = std::max(validation, use.flag.ends_with("z3") ? Validation::z3 : Validation::on);
}

void set_report(const Use& use) {
  use.command.report = use.value;
  validate(use);
}

void disable_pass(const Use& use) { use.command.options.disabled_passes.insert(use.value); }

template <bool Inspection::* kField>
void inspect(const Use& use) {
  use.command.inspection.*kField = true;
}

void dump_smt(const Use& use) {
  use.command.inspection.smt_folder = use.value;
  validate(use);
}

void set_const_caching(const Use& use) {
  const auto* const mode =
      std::ranges::find(kCachingModes, use.value, [](ConstCaching each) { return name_of(each); });
  if (mode == std::end(kCachingModes)) use.refuse("on, off or auto");
  use.command.options.const_caching = *mode;
}

void set_debug_info(const Use& use) { use.command.options.has_debug_info = use.value != "0"; }

void want_dependencies(const Use& use) { use.command.dependencies.are_wanted = true; }

void add_rule_target(const Use& use) {
  std::string& targets = use.command.dependencies.targets;
  if (!targets.empty()) targets += ' ';
  targets += use.flag == "-MQ" ? quote_for_make(use.value) : use.value;
}

void add_include_path(const Use& use) { use.command.frontend.include_paths.push_back(use.value); }

void add_first_header(const Use& use) {
  if (use.value.find_first_of("\"\r\n") != std::string::npos) use.refuse("a name without quotes");
  use.command.frontend.first_headers.push_back(use.value);
}

void ignore_linker_flag(const Use& use) {
  use.command.warnings.push_back(fmt::format(
      "ignoring '-Wl,{}': there is no separate linker; see --map and --layout", use.value));
}

// For a flag of gcc's that asks for what xcc does anyway.
void accept(const Use& /*use*/) {}

// clang-format off
const Flag kFlags[] = {
    {"-o", Takes::value, set<&Command::output>, " FILE", "write the output to FILE (default a.xex)"},
    {"-c", Takes::nothing, ask_for<Action::object>, "", "write an object for each source, and do not link"},
    {"-S", Takes::nothing, ask_for<Action::assembly>, "", "write the linked program as ca65 assembly"},
    {"-E", Takes::nothing, ask_for<Action::preprocess>, "", "only preprocess"},
    {"-P", Takes::nothing, [](const Use& use) { use.command.frontend.marks_lines = false; },
     "", "with -E, write no line markers"},
    {"-dM", Takes::nothing, [](const Use& use) { use.command.lists_macros = true; },
     "", "with -E, write the macros in place of the text"},
    {"-x", Takes::value, set_language, " c|none", "read the files that follow as C, or again by their names"},
    {"-fsyntax-only", Takes::nothing, ask_for<Action::check>, "", "only report errors and warnings"},
    {"--emit-ir", Takes::nothing, ask_for<Action::ir>, "", "write the IR, before any pass"},
    {"-l", Takes::value, [](const Use& use) { use.command.inputs.push_back("-l" + use.value); },
     " NAME", "link with the archive libNAME.a"},
    {"-L", Takes::value, [](const Use& use) { use.command.library_paths.push_back(use.value); },
     " DIR", "look for archives in DIR"},
    {"-MD", Takes::nothing, want_dependencies, "", "also write a rule for make, in NAME.d; -MMD is the same"},
    {"-M", Takes::nothing, ask_for<Action::dependencies>, "", "only write the rule; -MM is the same"},
    {"-MF", Takes::value, [](const Use& use) { use.command.dependencies.file = use.value; },
     " FILE", "write the rule to FILE"},
    {"-MT", Takes::value, add_rule_target, " TARGET", "name the rule's target; -MQ also quotes it"},
    {"-MP", Takes::nothing, [](const Use& use) { use.command.dependencies.has_phony_targets = true; },
     "", "add an empty rule for each header"},
    {"-I", Takes::value, add_include_path, " DIR", "look for headers in DIR"},
    {"-include", Takes::value, add_first_header, " FILE", "read FILE before each source"},
    {"-D", Takes::value, add_macro<true>, " NAME[=VALUE]", "define a macro"},
    {"-U", Takes::value, add_macro<false>, " NAME", "undefine a macro"},
    {"-std=", Takes::suffix, set_standard, "NAME", "c89, c99, c11, c17 (default) or c23; sets __STDC_VERSION__"},
    {"-Wl,", Takes::suffix, ignore_linker_flag},
    {"-W", Takes::suffix, add_warning_flag, "NAME", "turn on a warning; also -Wall, -Wno-NAME, -Werror"},
    {"-pedantic", Takes::nothing, [](const Use& use) { use.command.frontend.warning_flags.emplace_back("pedantic"); },
     "", "warn of what C17 does not allow"},
    {"-pedantic-errors", Takes::nothing, [](const Use& use) { use.command.frontend.warning_flags.emplace_back("error=pedantic"); },
     "", "refuse it"},
    {"-fpermissive", Takes::nothing, [](const Use& use) { use.command.frontend.warning_flags.emplace_back("no-error"); },
     "", "only warn of invalid code that older compilers accepted"},
    {"-w", Takes::nothing, [](const Use& use) { use.command.frontend.is_silent = true; },
     "", "print no warnings"},
    {"-q", Takes::nothing, [](const Use& use) { use.command.is_quiet = true; },
     "", "print no summary line"},
    {"-O", Takes::suffix, set_level, "LEVEL", "optimise at level 0, 1, 2 or 3 (default), or s for size; -O is -O1"},
    {"-Fli", Takes::value, [](const Use& use) { use.command.options.leaf_inline_cap = use.number(); },
     " N", "inline leaf functions of up to N instructions (default 100)"},
    {"-Flu", Takes::value, [](const Use& use) { use.command.options.unroll_cap = use.number(); },
     " N", "unroll loops of up to N trips (default 5 from -O2, 16 if hot at -O3, else 0)"},
    {"-fcacheconst=", Takes::suffix, set_const_caching, "MODE", "keep const objects in spare fast memory: on, off or auto"},
    {"-flocal", Takes::nothing, [](const Use& use) { use.command.options.is_local = true; },
     "", "optimise within each source file only"},
    {"--target", Takes::value, set<&Command::target>, "=NAME", "the machine: atari (default), c64, nes or rom"},
    {"--layout", Takes::value, set<&Command::layout>, "=FILE", "read the memory layout from a TOML file"},
    {"-g", Takes::suffix, set_debug_info, "", "write IMAGE.debug for the simulator, and labels for an emulator"},
    {"--map", Takes::value, set<&Command::map>, "=FILE", "write what lies where; JSON if FILE ends in .json"},
    {"--listing", Takes::value, set<&Command::listing>, "=FILE", "write source lines with their addresses, bytes and cycles"},
    {"--validate", Takes::nothing, validate, "", "prove the build, down to its bytes"},
    {"--validate=z3", Takes::nothing, validate, "", "prove it, with Z3 as a cross-check"},
    {"--validate-report", Takes::value, set_report, "=FILE", "validate, and write the report: JSON, or a page if FILE ends in .html"},
    {"--list-passes", Takes::nothing, ask_for<Action::list_passes>, "", "list the passes"},
    {"-fno-strict-aliasing", Takes::nothing, accept}, {"-fno-common", Takes::nothing, accept},
    {"-fno-builtin", Takes::suffix, accept}, {"-ffreestanding", Takes::nothing, accept},
    {"-fno-stack-protector", Takes::nothing, accept}, {"-fno-pic", Takes::nothing, accept},
    {"-fno-", Takes::suffix, disable_pass, "PASS", "leave a pass out"},
    {"--print-after", Takes::value,
     [](const Use& use) { use.command.options.print_after.insert(use.value); },
     "=PASS", "print the code after each step of a pass"},
    {"--opt-limit", Takes::value, [](const Use& use) { use.command.options.step_limit = use.number(); },
     "=N", "stop optimising after N steps"},
    {"--load-pass", Takes::value, [](const Use& use) { use.command.pass_libraries.push_back(use.value); },
     "=LIB", "add a library's passes; LIB,after=PASS[:N] or LIB,before=PASS[:N] says where"},
    {"--print-pipeline", Takes::nothing, ask_for<Action::print_pipeline>, "", "print the order of the passes"},
    {"--pipeline", Takes::value, set<&Command::pipeline_file>, "=FILE", "read that order from FILE"},
    {"--print-changes", Takes::nothing, inspect<&Inspection::prints_changes>, "", "print a diff after each step"},
    {"--time-passes", Takes::nothing, inspect<&Inspection::times_passes>, "", "print the time and effect of each pass"},
    {"--remarks", Takes::nothing, inspect<&Inspection::prints_remarks>, "", "say why code was or was not unrolled, inlined or narrowed"},
    {"--cfg", Takes::value, [](const Use& use) { use.command.inspection.graph_file = use.value; },
     "=FILE", "write control-flow graphs for Graphviz"},
    {"--dump-smt", Takes::value, dump_smt, "=DIR", "validate, and write the obligations as SMT-LIB"},
    {"--only-pass", Takes::value, [](const Use& use) { use.command.inspection.passes.insert(use.value); },
     "=PASS", "keep diffs, remarks, graphs and obligations to this pass"},
    {"--only-function", Takes::value, [](const Use& use) { use.command.inspection.functions.insert(use.value); },
     "=NAME", "keep them to this function"},
    {"--help", Takes::nothing, ask_for<Action::help>, "", "print this text"},
    {"--version", Takes::nothing, ask_for<Action::version>, "", "print the version"},

    {"-MMD", Takes::nothing, want_dependencies}, {"-MM", Takes::nothing, ask_for<Action::dependencies>},
    {"-MQ", Takes::value, add_rule_target}, {"-isystem", Takes::value, add_include_path},
    {"-iquote", Takes::value, add_include_path}, {"-s", Takes::nothing, accept},
    {"-pipe", Takes::nothing, accept}, {"-static", Takes::nothing, accept},
    {"-ansi", Takes::nothing, [](const Use& use) { use.command.frontend.standard_version = 0; }},
    {"-flto", Takes::nothing, accept}, {"-fwrapv", Takes::nothing, accept},
    {"-funsigned-char", Takes::nothing, accept}, {"-fomit-frame-pointer", Takes::nothing, accept},
    {"-ffunction-sections", Takes::nothing, accept}, {"-fdata-sections", Takes::nothing, accept},
};
// clang-format on

// What stands after the flag's name, if the argument is that flag.
std::optional<std::string_view> rest_of(const Flag& flag, std::string_view argument) {
  if (!argument.starts_with(flag.name)) return std::nullopt;
  const std::string_view rest = argument.substr(flag.name.size());
  if (rest.empty() || flag.takes == Takes::suffix) return rest;
  if (flag.takes == Takes::nothing) return std::nullopt;
  if (!flag.name.starts_with("--")) return rest;
  return rest.starts_with('=') ? std::optional(rest.substr(1)) : std::nullopt;
}

// Takes a flag, and its value if that stands apart, off the front of the arguments.
const Flag& take_flag(std::span<const std::string>& arguments, Command& command) {
  const std::string& argument = arguments.front();
  const Flag* flag = std::ranges::find_if(
      kFlags, [&](const Flag& row) { return rest_of(row, argument).has_value(); });
  if (flag == std::end(kFlags)) throw UsageError(fmt::format("unknown option '{}'", argument));
  Use use{command, flag->name, std::string(*rest_of(*flag, argument))};
  const bool stands_apart =
      flag->takes == Takes::value && argument == flag->name && arguments.size() > 1;
  if (stands_apart) use.value = arguments[1];
  if (flag->takes == Takes::value && use.value.empty()) {
    throw UsageError(fmt::format("{} needs a value", flag->name));
  }
  arguments = arguments.subspan(stands_apart ? 2 : 1);
  flag->apply(use);
  return *flag;
}

// After all flags are read, since one can name a pass that a later one loads.
void check_pass_names(const Options& options) {
  for (const std::string& name : options.print_after) pass_named(name, options);
  for (const std::string& name : options.disabled_passes) {
    if (pass_named(name, options).level == Level::O0)
      throw UsageError(fmt::format("'{}' runs at every level, and cannot be left out", name));
  }
}

void check_together(Command& command, const std::set<std::string_view>& given) {
  if (command.action >= Action::list_passes) return;
  if (command.inputs.empty()) throw UsageError("no input files");
  const bool links = command.action == Action::image || command.action == Action::assembly;
  if (!links && !(command.map + command.listing + command.report).empty()) {
    throw UsageError("a map, a listing or a report needs a linked program");
  }
  if (!links && command.inspection.asks_for_anything()) {
    throw UsageError("passes run when a program is linked, so there is nothing to inspect");
  }
  if (command.action == Action::ir && command.options.validation != Validation::off) {
    throw UsageError("--emit-ir builds nothing to validate");
  }
  if (command.lists_macros && command.action != Action::preprocess)
    throw UsageError("-dM needs -E");
  for (const std::string_view flag : {"-MF", "-MT", "-MQ", "-MP"}) {
    if (given.contains(flag) && !command.dependencies.are_wanted &&
        command.action != Action::dependencies) {
      throw UsageError(fmt::format("{} needs -MD, -MMD, -M or -MM", flag));
    }
  }
  if (command.options.leaf_inline_cap && command.options.level < Level::O2) {
    command.warnings.emplace_back("-Fli has no effect below -O2");
  }
}

}  // namespace

Command parse_command_line(std::span<const std::string> arguments) {
  Command command;
  std::set<std::string_view> given;
  while (!arguments.empty()) {
    const std::string& first = arguments.front();
    if (first.starts_with('-') && first != "-") {
      given.insert(take_flag(arguments, command).name);
    } else {
      command.inputs.push_back(first);
      if (command.takes_c || first == "-") command.c_inputs.insert(first);
      arguments = arguments.subspan(1);
    }
  }
  arrange_passes(command.options, command.pass_libraries, command.pipeline_file);
  check_pass_names(command.options);
  check_together(command, given);
  return command;
}

std::string command_line_help() {
  std::string text =
      "An optimising C compiler for the 6502.\nUsage: xcc [options] FILE...\n\nEach FILE is C "
      "(.c), its dialect (.xc), "
      "ca65 assembly (.s), xcc's IR (.ir), an object (.o) or an archive (.a).\n- is C on standard "
      "input.\n\nOptions:\n";
  for (const Flag& flag : kFlags) {
    if (!flag.help.empty()) {
      text += fmt::format("  {:24}{}\n", fmt::format("{}{}", flag.name, flag.operand), flag.help);
    }
  }
  return text;
}

}  // namespace xcc
