// The errors for what does not fit or cannot be placed.
#pragma once

#include <string>
#include <vector>

#include "compiler/link/target.h"
#include "semantics/mir/mir.h"

namespace xcc::linker {

struct Occupant {
  std::string name;
  uint64_t size = 0;
};

// Throws DoesNotFit, naming the largest occupants.
[[noreturn]] void report_overflow(const Region& region, uint64_t excess,
                                  std::vector<Occupant> occupants);

// "FILE:LINE: error: ", if the line is known.
std::string error_at(const mir::Program& program, SourceLine line);

// Throws InputError, at the line of a symbol whose source asks for an impossible place.
[[noreturn]] void refuse_place(const mir::Program& program, SymbolId id, std::string_view reason);

}  // namespace xcc::linker
