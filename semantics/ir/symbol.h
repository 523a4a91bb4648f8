// Everything that has an address. The IR and machine code share this table.
#pragma once

#include <cstdint>
#include <optional>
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

// Bytes of an initialiser that hold the address of `target` plus `addend`.
struct Relocation {
  // Only assembly has any but `word`. A `byte` is the whole of an address in page zero.
  enum class Part : uint8_t { word, low, high, byte };
  uint32_t offset = 0;
  SymbolId target;
  int32_t addend = 0;
  Part part = Part::word;

  uint32_t size() const { return part == Part::word ? 2 : 1; }
  // Fills in its bytes, given where the target lies. False if the address does not fit in them.
  bool apply(uint16_t target_address, std::vector<uint8_t>& bytes) const {
    const uint16_t address = target_address + static_cast<uint32_t>(addend);
    bytes.at(offset) = part == Part::high ? address >> 8 : address & 0xFF;
    if (part == Part::word) bytes.at(offset + 1) = address >> 8;
    return part != Part::byte || address <= 0xFF;
  }
  bool operator==(const Relocation&) const = default;
};

// What an assembly file says of a global. A segment is always exposed and never constant. To call
// an address in it is to call through a pointer, so it can call every exposed function.
struct Assembled {
  enum class Role : uint8_t {
    none,
    code,       // a segment that is placed with the code,
    constants,  // with the constants,
    data,       // or with the variables
    label,      // until linking, an import or export; an export's two bytes hold its value
  };
  // Where the bytes of a line of the segment's file begin.
  struct Mark {
    uint32_t offset = 0, line = 0;
    bool is_instruction = false;
    bool operator==(const Mark&) const = default;
  };
  Role role = Role::none;
  std::vector<Mark> marks;

  explicit operator bool() const { return role != Role::none; }
  bool operator==(const Assembled&) const = default;
};

// What a unit asks of linking, which obeys it and leaves none of it in the program.
struct LinkRequests {
  bool is_weak = false;  // the definition gives way to another
  // The priorities of a function that runs before `main` and after it, or 0 if it does not.
  uint16_t constructor = 0, destructor = 0;
  bool operator==(const LinkRequests&) const = default;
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
  uint32_t alignment = 1;  // of a global: its address is a multiple of this
  Assembled assembled;
  std::optional<uint16_t> fixed_address;  // from `__at`
  std::string section;                    // from `__section`; empty for the usual place
  bool prefers_zero_page = false;         // a wish, where `in_zero_page` is a demand
  uint32_t unit = 0;                      // which of the linked modules defined it
  std::string description;                // a variable's source name and type, for debuggers
  LinkRequests requests;
  bool is_declared_const = false;  // by the source; passes find other constants
  // An interrupt handler shares it with another thread, and one of them writes it.
  bool is_contended = false;

  // The source says where it lies, so it is linked and kept whole even if nothing names it.
  bool is_placed() const { return fixed_address || !section.empty(); }
  bool operator==(const Symbol&) const = default;
};

using SymbolTable = IdVector<SymbolId, Symbol>;

}  // namespace xcc
