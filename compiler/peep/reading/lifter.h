// Turns statements into a function of machine code, for the passes and the checker.
// proofs-notes/peep.md says why the function means no more than the statements do.
#pragma once

#include <map>

#include "compiler/peep/reading/listing.h"

namespace xcc::peep {

struct Lifted {
  mir::Function function;  // each instruction has the line of its statement, or else line 0
  IdVector<mir::LabelId, size_t> labels;  // their statements
  std::vector<size_t> exits;              // the statements that it calls or goes on to
  // It has events whose meaning is left open, so a difference in them shows no fault.
  bool is_abstract = false;
};

// Functions that one lifter makes share their symbols.
class Lifter {
 public:
  struct Terms {
    std::set<std::string> plain;
    bool is_c = false;            // a return hands back only a C function's result
    bool is_binary = false;       // the decimal flag is clear
    bool will_be_written = true;  // if not, delays and the lengths of branches do not matter
  };

  explicit Lifter(Terms terms);

  // The members are sorted by segment and line. The entry need not be the first, nor one of them.
  Lifted lift(const Listing& listing, std::span<const size_t> members, size_t entry);

  mir::Program program;

 private:
  class Run;

  SymbolId symbol(const std::string& name, uint32_t size);
  SymbolId callee(const std::string& name, const std::vector<mir::Location>& reads,
                  const std::vector<mir::Location>& changes, bool is_plain_call);
  std::vector<mir::Location> locations(std::string_view words) const;

  Terms terms_;
  std::map<std::string, SymbolId> symbols_;
  SymbolId self_;
  bool has_temporaries_ = false;
};

}  // namespace xcc::peep
