// Decides where each object lives: in page zero, in the frames' area, or in a section.
#pragma once

#include <map>
#include <vector>

#include "compiler/link/storage/handlers.h"
#include "compiler/link/storage/survey.h"
#include "compiler/link/target.h"
#include "compiler/support/bit_set.h"

namespace xcc::linker {

struct Storage {
  std::map<SymbolId, uint32_t> zero_page;  // addresses
  std::map<SymbolId, uint32_t> frames;     // offsets in the area of overlaid frames
  std::vector<SymbolId> others;            // with all whose address the source gives
  std::vector<SymbolId> chr;               // the NES's pattern tables
  BitSet free_zero_page;
  std::map<SymbolId, Saves> handlers;

  std::set<SymbolId> cached;            // constants that were moved to fast memory,
  std::vector<SymbolId> cached_in_ram;  // and those of them that are not in page zero
};

bool starts_as_zero(const Symbol& symbol);
// Where a symbol goes if its source names no place.
Section usual_section(const Symbol& symbol);
void sort_by_source(const SymbolTable& symbols, std::vector<SymbolId>& ids);

bool suits_zero_page(const Usage& usage, const Target& target);
// Takes room for an object out of the free addresses of page zero.
std::optional<uint32_t> take_highest(BitSet& free, const Symbol& object);

// Page zero goes to what needs it, then to what asks for it, and then to what gains the most for
// each byte. Throws DoesNotFit.
Storage assign_storage(const mir::Program& program, const Survey& survey, const Target& target,
                       bool keeps_variables);

}  // namespace xcc::linker
