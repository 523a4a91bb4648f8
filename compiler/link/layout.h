// A program with an address for everything, ready to be written out.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "compiler/link/code/expand.h"
#include "compiler/link/code/outline.h"
#include "compiler/link/storage/stack.h"
#include "compiler/pipeline/options.h"
#include "semantics/image/image.h"

namespace xcc::linker {

struct Layout {
  SymbolTable symbols;  // the program's, and then the linker's own
  std::map<SymbolId, uint16_t> addresses;
  std::map<SymbolId, Code> code;
  CodeMoves moves;               // of the functions that were outlined
  std::vector<SymbolId> loaded;  // the functions and objects that the file holds, by address
  SymbolId startup;
  StackUse stack;
  std::set<SymbolId> cached;
  std::vector<SymbolId> chr;      // the NES's pattern tables, by address
  uint32_t spare_data_bytes = 0;  // the longest run that is left in the region of `data`

  uint32_t size_of(SymbolId id) const {
    return code.contains(id) ? code.at(id).size : symbols[id].size;
  }
  // The number that an operand of some code stands for.
  uint16_t value_of(const mir::Operand& operand, const Code& within) const;
  // The final bytes of a function or an object.
  std::vector<uint8_t> bytes_of(SymbolId id) const;
  // How much of the file, or of a ROM, the program takes.
  uint32_t stored_bytes(Format format) const;
};

// Throws DoesNotFit.
Layout lay_out(mir::Program program, const Target& target, const Options& options);

// Its bytes, and what lies where.
Image image_of(const Layout& layout, const Target& target);

}  // namespace xcc::linker
