// Chooses instructions and registers together.
#pragma once

#include <vector>

#include "compiler/backend/search/machine.h"

namespace xcc::backend {

// One way to do a block.
struct Plan {
  State in, out;
  std::vector<uint32_t> choices;  // for each node
  unsigned flushed = 0;           // the registers that are stored just before the branch
  float cost = 0;                 // of one run
};

struct Effort {
  size_t beam = 1;     // states kept after each node
  size_t entries = 0;  // new entry states tried in each sweep, besides the empty one
  size_t exits = 1;    // plans kept for each entry state
  // Registers are forgotten after each store, as they are between the statements of plain code.
  bool is_plain = false;
};

// What a byte of code costs in a block, in cycles of one run.
float byte_weight_at(const Graph& graph, float frequency);

// The state with which the node after this one starts in plain code.
void end_statement(Machine& machine, const Node& node);

// How good a state is likely to be for the code after it, in cycles: less is better.
float outlook(const State& state);

// The cheapest few plans for a block from one state, best first.
std::vector<Plan> search_block(const Graph& graph, const Block& block, const State& in,
                               const Effort& effort);

// A plan for each block, such that the plans and the moves on the edges between them are cheap.
IdVector<BlockId, Plan> search_function(const Graph& graph, const State& entry, bool is_plain);

}  // namespace xcc::backend
