// Runs a whole program with a mutant in place, and compares it with the original on many inputs.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fuzz/support/dice.h"
#include "semantics/image/image.h"
#include "semantics/ir/interpreter.h"

namespace xcc::fuzz {

// A file that is ready to run.
struct Executable {
  Image image;
  SymbolId entry;
};

class Behaviour {
 public:
  struct Comparison {
    size_t runs = 0;
    std::optional<std::string> difference;
  };

  // What `source` does is the standard. An input is kept if the source is defined on it and
  // `right`, the step's own result, meets the standard: that leaves out the runs that depend on
  // where objects lie.
  Behaviour(const ir::Module& source, const ir::Module& right, Dice& dice);
  Behaviour(const ir::Module& source, const Executable& right, Dice& dice);

  template <class Program>
  Comparison compare(const Program& mutant) const {
    Comparison result;
    for (const Case& known : cases_) {
      ++result.runs;
      result.difference = find_difference(known, mutant);
      if (result.difference) break;
    }
    return result;
  }

  struct Flip {
    ir::Location place;
    uint8_t mask = 0;
  };
  struct Input {
    std::vector<Flip> flips;  // of what globals start with
    ir::Surroundings surroundings;
  };

 private:
  struct Case {
    Input input;
    ir::Execution expected;
    uint64_t most_cycles = 0;
  };

  template <class Keep>
  void choose_cases(const ir::Module& source, Dice& dice, Keep keep);
  std::optional<std::string> find_difference(const Case& known, const ir::Module& module) const;
  std::optional<std::string> find_difference(const Case& known, const Executable& file) const;

  const SymbolTable& symbols_;
  std::vector<Case> cases_;
};

}  // namespace xcc::fuzz
