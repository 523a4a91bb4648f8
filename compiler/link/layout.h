// A program with an address for everything, ready to be written out.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "compiler/link/expand.h"

namespace xcc::linker {

struct Layout {
  SymbolTable symbols;  // the program's, and then the linker's own
  std::map<SymbolId, uint16_t> addresses;
  std::map<SymbolId, Code> code;
  std::vector<SymbolId> loaded;  // the functions and objects that the file holds, by address
  SymbolId startup;
  SymbolId zeroed;  // stands for all that the startup code clears
  std::optional<uint32_t> stack_bytes;

  uint32_t size_of(SymbolId id) const {
    return code.contains(id) ? code.at(id).size : symbols[id].size;
  }
  // The number that an operand of some code stands for.
  uint16_t value_of(const mir::Operand& operand, const Code& within) const;
  // The final bytes of a function or an object.
  std::vector<uint8_t> bytes_of(SymbolId id) const;
};

// Throws DoesNotFit.
Layout lay_out(mir::Program program, const Target& target);

}  // namespace xcc::linker
