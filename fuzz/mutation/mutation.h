// Tests the checker: spoils the compiler's steps, and runs each mutant that is proved all the same.
// proofs-notes/mutation.md says what that shows.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>
#include <vector>

#include "fuzz/oracles/case.h"
#include "semantics/ir/ir.h"

namespace xcc::fuzz {

struct Subject {
  std::string name;
  ir::Module module;  // a whole program
};

struct MutationPlan {
  size_t count = 1000;  // shared evenly among the stages, and rounded up
  uint64_t seed = 1;
  std::string only_stage;
  Flags loads;                      // of passes
  bool accepts_everything = false;  // in place of the checker, to show what the runs can detect
};

struct Tally {
  std::string stage;
  size_t made = 0, proved = 0, different = 0;
  size_t unrun = 0;  // proved, but no input was found on which the source is defined and ends
  size_t runs = 0;
};

// A mutant that was proved and behaves differently, or on which the checker threw.
struct Hole {
  std::string description;
  std::string right, mutant;  // as text
};

struct MutationReport {
  std::vector<Tally> stages;
  std::vector<Hole> holes;

  Tally total() const;
};

// Says on `log` what it finds as it goes.
MutationReport run_mutants(const std::vector<Subject>& subjects, const MutationPlan& plan,
                           std::ostream& log);

// A table with a row for each stage.
std::string describe(const MutationReport& report);

}  // namespace xcc::fuzz
