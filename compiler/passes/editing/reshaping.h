// What the passes on the whole module share.
#pragma once

#include "compiler/analysis/calls.h"
#include "compiler/analysis/offsets.h"
#include "compiler/analysis/operations.h"
#include "compiler/passes/editor.h"
#include "compiler/passes/invariants.h"
#include "semantics/witness/reshaping.h"

namespace xcc {

// An array of at most this many elements takes a byte as its index.
inline constexpr unsigned kMostElements = kByteValues;

// Whether the module shows every use of a function or object, and leaves its shape to us.
inline bool may_reshape(const ir::Module& module, const Options& options, SymbolId id) {
  const Symbol& symbol = module.symbols[id];
  return symbol.kind != Symbol::Kind::removed && symbol.is_defined && !symbol.is_exposed &&
         !symbol.is_placed() && !symbol.in_zero_page && symbol.alignment == 1 &&
         !is_visible_outside(module, id) && !(options.is_local && symbol.is_external);
}

// The edited function, with the invariants on which the bounds of these values rest.
inline witness::Revision finish_revision(Editor& editor, const Bounds& bounds,
                                         std::vector<ir::ValueId> relied_on) {
  if (const Ranges* ranges = bounds.ranges())
    add_range_invariants(editor, *ranges, std::move(relied_on));
  editor.mark_changed();
  auto [function, witness] = *editor.finish();
  return {std::move(function), std::move(witness)};
}

}  // namespace xcc
