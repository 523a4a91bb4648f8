// The two files of a comparison, rewritten over one symbol table.
#pragma once

#include <array>
#include <set>

#include "semantics/ir/ir.h"

namespace xcc::equivalence {

inline constexpr size_t kBefore = 0, kAfter = 1;
inline constexpr std::array<size_t, 2> kSides{kBefore, kAfter};

template <class T>
using Both = std::array<T, 2>;

struct Units {
  ir::Module common;  // everything but the bodies
  Both<std::map<SymbolId, ir::Function>> bodies;
  Both<std::map<SymbolId, std::set<SymbolId>>> callers;  // of each function that has a body
  Both<std::set<SymbolId>> expandable;  // not recursive, and with no intricate locals
  std::set<SymbolId> shared;            // the functions and globals that both files have
  std::set<std::string> routines;       // from the library, and so the same on both sides
  std::vector<std::string> other_data;  // a message for each external object that starts otherwise
};

// Those that call the function, at any remove.
std::set<SymbolId> all_callers(const Units& units, size_t side, SymbolId function);

// Throws InputError if the files do not offer the same names, with the same types, to other files.
Units join(Both<ir::Module> modules, const Both<std::string>& paths);

}  // namespace xcc::equivalence
