// Finds the values that are quicker to look up than to compute.
#pragma once

#include "compiler/analysis/cones.h"
#include "compiler/analysis/ranges.h"
#include "compiler/passes/editor.h"

namespace xcc {

// What one byte of an input adds to one byte of a result.
struct Column {
  unsigned input_byte = 0;
  // For each value of that byte: a number, or with `object` an offset in it.
  std::vector<uint16_t> entries;
  SymbolId object;
  Relocation::Part part = Relocation::Part::low;  // of that address

  bool is_constant() const;
  bool is_identity() const;
  bool needs_table() const { return !is_constant() && !is_identity(); }
};

struct Lookup {
  ir::ValueId value;
  Cone cone;
  std::vector<std::vector<Column>> bytes;  // each byte of the value is the XOR of its columns
  std::vector<ir::ValueId> bounding;       // the accesses that show how short the tables can be
};

// Those of the editor's source, and the analyses that they rest on.
struct Lookups {
  // Books the room for their tables.
  Lookups(const Editor& editor, PassContext& context);

  Uses uses;
  Cones cones;
  Ranges ranges;
  std::vector<Lookup> all;
};

}  // namespace xcc
