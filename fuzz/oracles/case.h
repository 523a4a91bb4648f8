// A program, and the builds of it that are to be checked.
#pragma once

#include <string>
#include <vector>

namespace xcc::fuzz {

// Flags of xcc. Besides, "--pass=NAME" runs only that pass and those named with it, as in xcc-opt,
// and the simulator's flags script the run.
using Flags = std::vector<std::string>;

struct Case {
  std::string name;  // its extension gives the language
  std::string text;
  std::vector<Flags> builds;
  Flags shared_flags;  // for every build: macros, folders, and further sources
  bool is_validated = false;
  bool is_compared_with_avr = false;
};

// Whether its extension is that of a language that a case can have.
bool names_program(const std::string& path);

// One build at each level.
std::vector<Flags> every_level();

// The text, after a comment for each build with the flags that `xcc-fuzz triage` needs.
std::string write_case(const Case& program);

// `flags` can have xcc's, "--validate" and "--avr". Unless they choose a level, the builds are
// those that the file's comments name, or else every level. A comment never loads a library: if
// one names any, so must `flags`.
Case parse_case(const std::string& name, const std::string& text, const Flags& flags = {});

// Throws InputError.
Case read_case(const std::string& path, const Flags& flags = {});

}  // namespace xcc::fuzz
