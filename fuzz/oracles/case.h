// A program, and the builds of it that are to be checked.
#pragma once

#include <string>
#include <vector>

namespace xcc::fuzz {

// Flags of xcc. Besides, "--pass=NAME" runs only that pass and those named with it, as in xcc-opt.
using Flags = std::vector<std::string>;

inline constexpr std::string_view kLoadFlag = "--load-pass=";

struct Case {
  std::string name;  // its extension gives the language
  std::string text;
  std::vector<Flags> builds;
  Flags shared_flags;  // for every build: macros, folders, and further sources
  bool is_validated = false;
  bool is_compared_with_avr = false;
};

// One build at each level.
std::vector<Flags> every_level();

// The flags that ask for the case's checks too, as `xcc-fuzz triage` takes them.
Flags flags_to_replay(const Case& program, const Flags& build);

// The text, after a comment with those flags for each build.
std::string write_case(const Case& program);

// `flags` can have xcc's, "--validate" and "--avr". Unless they choose a level, the builds are
// those that the file's comments name, or else every level. A comment never loads a library: if
// one names any, so must `flags`.
Case parse_case(const std::string& name, const std::string& text, const Flags& flags = {});

// Those of the flags that load passes.
Flags loads_in(Flags flags);

// Throws InputError.
Case read_case(const std::string& path, const Flags& flags = {});

}  // namespace xcc::fuzz
