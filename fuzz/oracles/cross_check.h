// Builds one program at every level, and holds each build to what the IR interpreter does.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/pipeline/options.h"

namespace xcc::fuzz {

struct Finding {
  enum class Kind : uint8_t {
    wrong_code,
    crash,  // the compiler threw, or refused a valid program
    not_proved,
    slower,  // than at -O0
  };
  Kind kind;
  std::string where;  // a level, "front end", or the name of an outside oracle
  std::string detail;
};

std::string_view name_of(Finding::Kind kind);

struct Checks {
  bool validate = false;
  bool against_avr = false;
  Level lowest_validated = Level::O0;
};

struct Judgement {
  std::string skipped_because;  // empty if the program was checked
  std::vector<Finding> findings;
};

Judgement cross_check(const std::string& source, const Checks& checks);

}  // namespace xcc::fuzz
