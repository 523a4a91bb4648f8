// Everything that has an address. The IR and machine code share this table.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "semantics/support/id.h"

namespace xcc {

using SymbolId = Id<struct SymbolTag>;

// An index into the program's list of files, and a line from 1. Line 0 means unknown.
struct SourceLine {
  uint32_t file = 0;
  uint32_t line = 0;
  bool operator==(const SourceLine&) const = default;
};

// Two bytes of an initialiser that hold the address of `target` plus `addend`.
struct Relocation {
  uint32_t offset = 0;
  SymbolId target;
  int32_t addend = 0;
  bool operator==(const Relocation&) const = default;
};

struct Symbol {
  enum class Kind : uint8_t {
    global,
    local,  // exists once in each run of the one function that lists it, and starts arbitrary
    function,
    removed,  // ids are never reused, so that they mean the same before and after a pass
  };

  std::string name;  // unique in its table
  Kind kind = Kind::global;
  uint32_t size = 0;
  bool is_defined = true;
  bool is_external = false;  // has external linkage
  bool is_constant = false;  // a write to it is undefined
  // Pointers of unknown origin can reach it. Otherwise it is private: no pointer to it is stored,
  // passed or returned. An exposed function may be called through a pointer.
  bool is_exposed = false;
  bool in_zero_page = false;  // must lie wholly in page zero
  std::vector<uint8_t> data;  // a global's first bytes; the rest start as zero
  std::vector<Relocation> relocations;
  SourceLine line;

  bool operator==(const Symbol&) const = default;
};

using SymbolTable = IdVector<SymbolId, Symbol>;

}  // namespace xcc
