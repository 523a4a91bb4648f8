// What an expression comes to: a number, or an address that only the linker will know.
#pragma once

#include <string_view>

#include "semantics/ir/symbol.h"

namespace xcc::ca65 {

struct Value {
  int64_t offset = 0;
  SymbolId base;                                   // a segment or an import; a number has none
  Relocation::Part part = Relocation::Part::word;  // of base + offset

  bool is_byte() const {
    return base ? part != Relocation::Part::word : offset >= 0 && offset < 256;
  }
};

// Operators go by their punctuation, and XOR of truth values by `.xor`. Both throw Mistake for what
// the linker could not finish.
Value apply_operator(std::string_view op, Value operand);
Value apply_operator(std::string_view op, Value left, Value right);

}  // namespace xcc::ca65
