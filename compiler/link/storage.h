// Decides where each object lives: in page zero, in the frames' area, or in a section.
#pragma once

#include <map>
#include <vector>

#include "compiler/link/survey.h"
#include "compiler/link/target.h"

namespace xcc::linker {

struct Storage {
  std::map<SymbolId, uint32_t> zero_page;  // addresses
  std::map<SymbolId, uint32_t> frames;     // offsets in the area of overlaid frames
  std::vector<SymbolId> others;
};

// Page zero goes to what needs it, and then to what gains the most for each byte. Throws
// DoesNotFit.
Storage assign_storage(const mir::Program& program, const Survey& survey, const Target& target);

}  // namespace xcc::linker
