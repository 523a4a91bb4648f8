// The steps between lowering and the search, in the order in which they run.
#pragma once

#include "compiler/backend/graph.h"

namespace xcc::backend {

// Sends accesses through a pointer that lies in a global in page zero through that global.
void use_resident_pointers(Graph& graph, const SymbolTable& symbols);

// Moves a load through a pointer into the one part of a comparison that needs it.
void sink_loads(Graph& graph);

// Makes the two bytes of each pointer partners, copying a byte that cannot be one.
void pair_pointers(Graph& graph);

// Sets `Place::origin`.
void find_origins(Graph& graph);

// Orders each block so that values are used as soon as they are made, and no carry is lost.
// With `keeps_lines` no store moves ahead of an earlier line, so that a debugger can follow them.
void order_nodes(Graph& graph, const SymbolTable& symbols, bool keeps_lines);

// Makes an index that Y has left behind again, from the one that it holds.
void step_indexes(Graph& graph);

// Lets a byte that is loaded or stored live at that place, where nothing overwrites it meanwhile.
void fold_places(Graph& graph, const SymbolTable& symbols);

// Sets `Node::may_mirror`.
void mark_mirrors(Graph& graph);

// Leaves SSA form. Gives the variable that now stands for each one.
IdVector<Var, Var> coalesce(Graph& graph);

// Turns a 16-bit increment or decrement in place into a step of the high byte under a branch.
void use_word_steps(Graph& graph);

// Sends edges past the blocks that only jump.
void skip_empty_blocks(Graph& graph);

}  // namespace xcc::backend
