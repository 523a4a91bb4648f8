// The parts of the calling convention that all functions of a program must agree on.
// docs/internals/backend.md describes them.
#pragma once

#include <algorithm>
#include <map>

#include "semantics/mir/mir.h"

namespace xcc::verifier {

// One of the tables, indexed by S, in which recursive functions keep bytes during a call.
bool is_save_table(const Symbol& symbol);
// There can be several. `__xcc_frame.N` points into `__xcc_frames.N`.
bool is_software_stack(const Symbol& symbol);
// A byte of the shared convention.
bool is_argument(const Symbol& symbol);

class Convention {
 public:
  // Symbols from `first` on are those that selection added.
  Convention(const SymbolTable& symbols, size_t first);

  // Where the nth byte of arguments or of a result goes when the callee is not known.
  mir::Location shared_location(size_t n) const;
  bool is_shared(const std::vector<mir::Location>& locations) const;

  SymbolId named(const std::string& name) const;
  // The byte of arguments that an assembly file means by a symbol, or else that symbol.
  SymbolId meant_by(SymbolId symbol) const;
  // A save table has no bytes for the values of S below this one.
  uint32_t first_slot(SymbolId table) const { return 257 - std::min(symbols_[table].size, 257U); }
  bool is_frame_pointer(SymbolId symbol) const;
  SymbolId stack_of(SymbolId frame_pointer) const;

 private:
  const SymbolTable& symbols_;
  std::map<std::string_view, SymbolId> added_;
};

}  // namespace xcc::verifier
