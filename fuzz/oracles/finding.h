// One way in which a build of a program is wrong, and what is known of why.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "fuzz/oracles/case.h"

namespace xcc::fuzz {

struct Finding {
  // The worst comes first.
  enum class Kind : uint8_t {
    wrong_code,
    crash,  // the compiler died or threw, or refused a valid program
    hang,
    not_proved,
    slower,
  };
  Kind kind = Kind::wrong_code;
  Flags build;
  std::string stage;  // a pass, kFrontEnd, "selection" or "link"; empty until it is known
  std::string detail;
  Flags rival;  // a build that was faster, or that did fit
  bool needs_validation = false;
  // From triage.
  std::string explanation;
  std::string workaround;  // a flag, if there is one
  // In a campaign, a file that replays it.
  std::string file_name, program, reduced_program;
};

inline constexpr const char* kFrontEnd = "front-end";

std::string_view name_of(Finding::Kind kind);
// Throws InputError if there is none.
Finding::Kind kind_named(std::string_view name);

inline bool is_bug(const Finding& finding) { return finding.kind != Finding::Kind::slower; }

// Whether the front end said that the program is not valid.
bool is_refusal(const Finding& finding);

// Whether a campaign should reduce it. Nothing would keep a refused program valid.
bool awaits_reduction(const Finding& example);

// What the findings of one bug share: the kind, the stage, and the gist of a crash's message.
std::string cause_of(const Finding& finding);

// All that is known of it, as lines for people.
std::string describe(const Finding& finding);

// The reduced program if there is one, and the name of its file.
const std::string& shortest_program(const Finding& example);
std::string shortest_file(const Finding& example);

// NAME.reduced.c for NAME.c.
std::string reduced_name(const std::string& path);

}  // namespace xcc::fuzz
