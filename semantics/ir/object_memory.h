// The interpreter's memory: 64 KB in which every byte knows the object that it belongs to.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "semantics/ir/interpreter.h"
#include "semantics/ir/meaning.h"

namespace xcc::ir {

// Thrown to end a run.
struct Halt {
  Execution::End end;
  std::string reason;
};

class ObjectMemory {
 public:
  struct Cell {
    uint64_t bits = 0;          // as in meaning.h
    uint32_t owner = 0;         // the tag of the object here; 0 at an absolute address
    uint8_t uninitialised = 0;  // a mask
    bool is_writable = true;
    bool is_readable = true;
  };

  // Places and initialises the globals and functions.
  ObjectMemory(const SymbolTable& symbols, const Meaning<Integers>& meaning, uint8_t unset_byte);

  // For a local, to its latest run.
  Bits pointer_to(SymbolId symbol) const { return pointers_[symbol]; }

  // Locals come and go as on a stack, with a fresh tag each time.
  void allocate(SymbolId id);
  void pop_locals(size_t count);

  // The byte that a pointer reaches. Throws Halt if the access is undefined.
  Cell& reach(Bits pointer, bool to_write) {
    Cell& cell = cells_[meaning_.address_of(pointer).value];
    const bool allowed = to_write ? cell.is_writable : cell.is_readable;
    if (cell.owner != meaning_.tag_of(pointer).value || !allowed) check_access(pointer, to_write);
    return cell;
  }

  // The function that a pointer calls. Throws Halt if there is none.
  SymbolId function_at(Bits pointer) const;

  // Where a pointer points, unless its object's life has ended.
  std::optional<Location> locate(Bits pointer) const;

 private:
  struct Object {
    SymbolId symbol;
    uint32_t tag = 0;
    uint32_t address = 0;
    Bits hidden;  // the pointer to the symbol's run before this one
  };

  void place(SymbolId id, uint32_t address);
  void fix(SymbolId id, uint32_t address);
  // From `address` on, past the symbols with fixed addresses.
  uint32_t first_free(uint32_t address, const Symbol& symbol) const;
  void initialise(SymbolId id);
  void check_access(Bits pointer, bool to_write) const;
  const Object* object_of(Bits pointer) const;

  const SymbolTable& symbols_;
  const Meaning<Integers>& meaning_;
  std::vector<Cell> cells_;
  std::vector<Object> objects_;  // those that live, by rising tag
  IdVector<SymbolId, Bits> pointers_;
  std::multimap<uint32_t, SymbolId> fixed_;  // by address
  uint8_t unset_byte_;
  uint32_t next_address_;
  uint32_t last_tag_ = 0;
};

}  // namespace xcc::ir
