// Chooses the states at block borders over the whole function.
//
// Sweeps over the blocks offer each one the most promising states in which its predecessors end. A
// loop's header so learns, in the second sweep, what its own body leaves in the registers. Then one
// plan for each block is picked, counting the moves that each edge would need.
#include <algorithm>
#include <limits>

#include "compiler/backend/search/assignment.h"
#include "compiler/backend/search/search.h"

namespace xcc::backend {
namespace {

constexpr float kNever = std::numeric_limits<float>::infinity();
constexpr float kJumpCycles = 3, kJumpBytes = 3;
constexpr unsigned kSweeps = 3;
// Functions and blocks with more nodes than these get a narrower search.
constexpr size_t kLargeFunction = 4000, kLongBlock = 120;
constexpr size_t kMostCandidates = 8;  // for each state that is taken from one edge

struct Inlet {
  BlockId from;
  size_t edge;
};

// A state, and how many cycles behind the best one it is.
struct Scored {
  State state;
  float score = 0;
};

// Keeps the lower score of a state that is there already. Gives its position.
size_t note(std::vector<Scored>& list, const State& state, float score = 0) {
  const auto found = std::ranges::find(list, state, &Scored::state);
  const auto position = static_cast<size_t>(found - list.begin());
  if (found == list.end()) list.push_back({state, score});
  list[position].score = std::min(list[position].score, score);
  return position;
}

class Borders {
 public:
  Borders(const Graph& graph, bool is_plain)
      : graph_(graph),
        is_plain_(is_plain),
        blocks_(graph.blocks.size()),
        deepest_change_(graph.vars.size()) {
    for (const BlockId id : graph.order) {
      const Block& block = graph.blocks[id];
      size_ += block.nodes.size();
      for (const Node& node : block.nodes) {
        for_each_definition(node, [&](Var var) {
          deepest_change_[var] = std::max(deepest_change_[var], block.depth);
        });
      }
      for (size_t i = 0; i < block.edges.size(); ++i) {
        blocks_[block.edges[i].target].inlets.push_back({id, i});
      }
    }
  }

  IdVector<BlockId, Plan> run(const State& entry) {
    add_entry(kEntry, entry);
    for (unsigned sweep = 0; sweep < (is_plain_ ? 1 : kSweeps); ++sweep) {
      for (const BlockId id : graph_.order) {
        if (id != kEntry && (sweep == 0 || graph_.blocks[id].depth > 0 || sweep + 1 == kSweeps)) {
          widen(id);
        }
      }
    }
    return pick();
  }

 private:
  struct Options {
    std::vector<Inlet> inlets;
    std::vector<Scored> entries;
    std::vector<Plan> plans;
    std::vector<size_t> entry_of_plan;
  };

  Effort effort_for(const Block& block) const {
    if (is_plain_) return {.beam = 2, .is_plain = true};
    if (size_ > kLargeFunction) return {.beam = 4, .entries = 1, .exits = 2};
    if (block.nodes.size() > kLongBlock)
      return {.beam = block.depth == 0 ? 4U : 12U, .entries = 1, .exits = 2};
    if (block.depth == 0 && !graph_.is_for_size) return {.beam = 6, .entries = 2, .exits = 3};
    return {.beam = 10, .entries = 4, .exits = 4};
  }

  bool is_critical(const Block& from, size_t edge) const {
    return from.edges.size() > 1 && blocks_[from.edges[edge].target].inlets.size() > 1;
  }

  // For one passage. Moves on a critical edge need a block of their own, and so a JMP.
  float move_cost(const Inlet& inlet, const State& from, const State& to) const {
    const Block& block = graph_.blocks[inlet.from];
    const float byte_weight = byte_weight_at(graph_, block.edges[inlet.edge].frequency);
    Machine machine(graph_, from, byte_weight);
    machine.enter(to);
    if (machine.cost() == 0 || !is_critical(block, inlet.edge)) return machine.cost();
    return machine.cost() + kJumpCycles + kJumpBytes * byte_weight;
  }

  void add_entry(BlockId id, const State& state) {
    const Block& block = graph_.blocks[id];
    Options& options = blocks_[id];
    const size_t entry = note(options.entries, state);
    bool has_critical_edge = false;
    for (size_t i = 0; i < block.edges.size(); ++i) has_critical_edge |= is_critical(block, i);
    for (const Plan& plan : search_block(graph_, block, state, effort_for(block))) {
      add_plan(options, entry, plan);
      if (block.edges.size() < 2 || (!has_critical_edge && !is_plain_)) continue;
      // Stores leave the flags alone, so they can go before the branch instead of on its edges.
      for (const unsigned registers : {1U << kA, kAllRegisters}) {
        Machine machine(graph_, plan.out, byte_weight_at(graph_, block.frequency));
        machine.flush(registers);
        add_plan(options, entry,
                 {plan.in, machine.state(), plan.choices, registers, plan.cost + machine.cost()});
      }
    }
  }

  static void add_plan(Options& options, size_t entry, Plan plan) {
    plan.out.sign_zero = {};
    for (size_t i = 0; i < options.plans.size(); ++i) {
      if (options.entry_of_plan[i] != entry || options.plans[i].out != plan.out) continue;
      if (plan.cost < options.plans[i].cost) options.plans[i] = std::move(plan);
      return;
    }
    options.plans.push_back(std::move(plan));
    options.entry_of_plan.push_back(entry);
  }

  // The states that come along an edge. `positions` gets the one of each plan.
  std::vector<Scored> arrivals(const Inlet& inlet, std::vector<size_t>& positions) const {
    const Options& options = blocks_[inlet.from];
    std::vector<Scored> states;
    for (size_t i = 0; i < options.plans.size(); ++i) {
      const Plan& plan = options.plans[i];
      positions.push_back(
          note(states, state_on_edge(graph_, graph_.blocks[inlet.from], inlet.edge, plan.out),
               options.entries[options.entry_of_plan[i]].score + plan.cost));
    }
    return states;
  }

  State with_invariants_stored(BlockId header, State state) const {
    for (const Reg reg : kRegs) {
      if (state.is_dirty(reg) && deepest_change_[state.held[reg]] < graph_.blocks[header].depth)
        state.dirty &= ~(1U << reg);
    }
    return state;
  }

  // Scores the block's entry states, old and new, by what it costs its predecessors to reach them.
  std::vector<Scored> candidates(BlockId id) const {
    const Options& options = blocks_[id];
    const size_t width = 3 * effort_for(graph_.blocks[id]).entries;
    std::vector<Scored> found;
    for (const Scored& entry : options.entries) note(found, entry.state);
    const auto offer = [&](const State& state) {
      if (found.size() < kMostCandidates * width) note(found, state);
    };
    std::vector<std::vector<Scored>> arriving;
    for (const Inlet& inlet : options.inlets) {
      std::vector<size_t> positions;
      std::vector<Scored>& states = arriving.emplace_back(arrivals(inlet, positions));
      std::ranges::stable_sort(states, {}, rank);
      states.resize(std::min(states.size(), width));
      for (const Scored& arrival : states) {
        offer(arrival.state);
        // What a loop only reads is better stored once, so that it can also be an operand.
        if (graph_.blocks[id].is_header) offer(with_invariants_stored(id, arrival.state));
        // A known carry is seldom worth its upkeep on the other edges of a join.
        if (options.inlets.size() > 1)
          offer({.held = arrival.state.held, .dirty = arrival.state.dirty});
      }
    }
    float total = 0;
    for (size_t i = 0; i < arriving.size(); ++i) {
      if (arriving[i].empty()) continue;
      const Inlet& inlet = options.inlets[i];
      const float frequency = graph_.blocks[inlet.from].edges[inlet.edge].frequency;
      total += frequency;
      for (Scored& candidate : found) {
        float best = kNever;
        for (const auto& [state, score] : arriving[i]) {
          if (score < best) best = std::min(best, score + move_cost(inlet, state, candidate.state));
        }
        candidate.score += frequency * (best - arriving[i][0].score);
      }
    }
    for (Scored& candidate : found) candidate.score /= total;
    return found;
  }

  static float rank(const Scored& scored) { return scored.score + outlook(scored.state); }

  void widen(BlockId id) {
    Options& options = blocks_[id];
    if (options.entries.empty()) add_entry(id, {});
    if (is_plain_) return;
    std::vector<Scored> found = candidates(id);
    const auto known = static_cast<ptrdiff_t>(options.entries.size());
    std::ranges::stable_sort(found.begin() + known, found.end(), {}, rank);
    found.resize(std::min(found.size(), known + effort_for(graph_.blocks[id]).entries));
    for (auto entry = found.begin() + known; entry != found.end(); ++entry)
      add_entry(id, entry->state);
    options.entries = std::move(found);
  }

  Assignment::Costs edge_costs(const Inlet& inlet, const Options& target) const {
    const float frequency = graph_.blocks[inlet.from].edges[inlet.edge].frequency;
    std::vector<size_t> positions;
    Assignment::Costs between, costs;
    for (const Scored& arrival : arrivals(inlet, positions)) {
      for (const Scored& entry : target.entries) {
        between.push_back(frequency * move_cost(inlet, arrival.state, entry.state));
      }
    }
    costs.reserve(positions.size() * target.plans.size());
    for (const size_t position : positions) {
      for (const size_t entry : target.entry_of_plan) {
        costs.push_back(between[position * target.entries.size() + entry]);
      }
    }
    return costs;
  }

  IdVector<BlockId, Plan> pick() {
    Assignment assignment;
    for (const BlockId id : blocks_.ids()) {
      Assignment::Costs costs;
      for (const Plan& plan : blocks_[id].plans)
        costs.push_back(plan.cost * graph_.blocks[id].frequency);
      assignment.add_item(std::move(costs));
    }
    for (const BlockId id : graph_.order) {
      for (const Inlet& inlet : blocks_[id].inlets) {
        assignment.link(inlet.from.index, id.index, edge_costs(inlet, blocks_[id]));
      }
    }
    const std::vector<size_t> picked = std::move(assignment).solve();
    IdVector<BlockId, Plan> plans(blocks_.size());
    for (const BlockId id : graph_.order)
      plans[id] = std::move(blocks_[id].plans[picked[id.index]]);
    return plans;
  }

  const Graph& graph_;
  bool is_plain_;
  IdVector<BlockId, Options> blocks_;
  IdVector<Var, unsigned> deepest_change_;  // the depth in loops
  size_t size_ = 0;
};

}  // namespace

IdVector<BlockId, Plan> search_function(const Graph& graph, const State& entry, bool is_plain) {
  return Borders(graph, is_plain).run(entry);
}

}  // namespace xcc::backend
