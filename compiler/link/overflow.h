#pragma once

#include <string>
#include <vector>

#include "compiler/link/target.h"

namespace xcc::linker {

struct Occupant {
  std::string name;
  uint64_t size = 0;
};

// Throws DoesNotFit, naming the largest occupants.
[[noreturn]] void report_overflow(const Region& region, uint64_t excess,
                                  std::vector<Occupant> occupants);

}  // namespace xcc::linker
