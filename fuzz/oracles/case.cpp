#include "fuzz/oracles/case.h"

#include <algorithm>
#include <array>

#include "compiler/pipeline/options.h"
#include "compiler/support/flags.h"
#include "fuzz/oracles/loading.h"
#include "semantics/support/error.h"
#include "semantics/support/files.h"

namespace xcc::fuzz {

static std::string heading_in(const std::string& name) {
  return extension_of(name).ends_with("ir") ? "; xcc-fuzz:" : "// xcc-fuzz:";
}

bool names_program(const std::string& path) {
  return std::ranges::count(std::array{".c", ".xc", ".ir", ".mir"}, extension_of(path)) != 0;
}

std::vector<Flags> every_level() {
  std::vector<Flags> builds;
  for (const Level level : kLevels) builds.push_back({std::string(name_of(level))});
  return builds;
}

static Flags flags_to_replay(const Case& program, const Flags& build) {
  Flags flags = build;
  flags.insert(flags.end(), program.shared_flags.begin(), program.shared_flags.end());
  if (program.is_validated) flags.emplace_back("--validate");
  if (program.is_compared_with_avr) flags.emplace_back("--avr");
  return flags;
}

std::string write_case(const Case& program) {
  std::string text;
  for (const Flags& build : program.builds)
    text += heading_in(program.name) + " " + write_flags(flags_to_replay(program, build)) + "\n";
  return text + program.text;
}

// Takes the flags that are not xcc's own out of the list.
static Flags note_checks(Flags flags, Case& program) {
  program.is_validated |= std::erase(flags, "--validate") != 0;
  program.is_compared_with_avr |= std::erase(flags, "--avr") != 0;
  return flags;
}

Case parse_case(const std::string& name, const std::string& text, const Flags& flags) {
  Case program{.name = name, .text = text};
  for (const std::string heading = heading_in(name); program.text.starts_with(heading);) {
    const std::string line = program.text.substr(0, program.text.find('\n'));
    Flags build = note_checks(read_flags(line.substr(heading.size())), program);
    if (const Flags loads = loads_in(build); !loads.empty() && loads_in(flags).empty())
      throw InputError("'" + name + "' was found with " + write_flags(loads) +
                       "; give that flag too");
    std::erase_if(build, is_load);
    program.builds.push_back(std::move(build));
    program.text.erase(0, line.size() + 1);
  }
  Flags own = note_checks(flags, program);
  const auto chooses_build = [](const std::string& flag) {
    return flag.starts_with("-O") || flag.starts_with("--pass=");
  };
  if (std::ranges::any_of(own, chooses_build)) {
    program.shared_flags = loads_in(own);
    std::erase_if(own, is_load);
    program.builds = {std::move(own)};
  } else {
    program.shared_flags = std::move(own);
    if (program.builds.empty()) program.builds = every_level();
  }
  return program;
}

Case read_case(const std::string& path, const Flags& flags) {
  return parse_case(path, read_text_file(path), flags);
}

}  // namespace xcc::fuzz
