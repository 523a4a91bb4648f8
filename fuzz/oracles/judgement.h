// What the checks make of a case.
#pragma once

#include <vector>

#include "fuzz/oracles/finding.h"
#include "fuzz/oracles/tallies.h"

namespace xcc::fuzz {

using Cycles = std::map<std::string, int64_t>;          // by the flags of the build, as a line
using CyclesByProgram = std::map<std::string, Cycles>;  // by the program's digest

struct Judgement {
  std::string skipped_because;  // empty if the program was checked
  std::string skip_detail;
  std::vector<Finding> findings;  // the last is the worst, and any others are slower builds
  uint64_t steps = 0;             // in the interpreter
  std::string digest;             // of the program
  bool is_partial = false;        // the program had not ended at the limit on cycles
  Cycles cycles;
  Tallies tallies;

  bool has_passed() const { return findings.empty() && skipped_because.empty(); }
};

// For the way from one process to another.
std::string encode(const Judgement& judgement);
Judgement decode_judgement(std::string_view bytes);

}  // namespace xcc::fuzz
