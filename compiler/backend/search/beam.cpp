// Walks a block node by node, keeping the cheapest way to each of the few best machine states.
#include <algorithm>
#include <bit>
#include <limits>

#include "compiler/backend/search/search.h"
#include "semantics/support/error.h"

namespace xcc::backend {
namespace {

// A byte costs as much as this many cycles in each call of its function.
constexpr float kCyclesPerByte = 0.25F, kCyclesPerByteForSize = 32;
// No state that is this many cycles behind catches up: three stores and three loads even it out.
constexpr float kHopeless = 12;

struct Decision {
  uint32_t previous, choices;
};

struct Path {
  State state;
  float cost, rank;
  Decision last;
};

void offer(std::vector<Path>& paths, const Path& path) {
  const auto same = std::ranges::find(paths, path.state, &Path::state);
  if (same == paths.end()) {
    paths.push_back(path);
  } else if (path.cost < same->cost) {
    *same = path;
  }
}

class Beam {
 public:
  Beam(const Graph& graph, const Block& block, const State& in, const Effort& effort)
      : graph_(graph),
        effort_(effort),
        byte_weight_(byte_weight_at(graph, block.frequency)),
        paths_{{in, 0, 0, {}}} {}

  void advance(const Node& node) {
    next_.clear();
    best_ = std::numeric_limits<float>::max();
    for (const Path& path : paths_) extend(path, node);
    if (next_.empty()) throw InternalError("selection found no way to do an operation");
    // Ties go to the earlier path, so that the result does not depend on the library's sort.
    const size_t width = node.is_terminator() ? effort_.exits : effort_.beam;
    paths_.clear();
    while (paths_.size() < width && !next_.empty()) {
      const auto best = std::ranges::min_element(next_, {}, &Path::rank);
      if (best->rank > best_ + margin()) break;
      paths_.push_back(*best);
      next_.erase(best);
    }
    first_decision_ = static_cast<uint32_t>(decisions_.size());
    for (const Path& path : paths_) decisions_.push_back(path.last);
  }

  std::vector<Plan> plans(const State& in, size_t length) const {
    std::vector<Plan> plans;
    for (const Path& path : paths_) {
      Plan& plan = plans.emplace_back(in, path.state, std::vector<uint32_t>(length), 0, path.cost);
      Decision decision = path.last;
      for (size_t i = length; i-- > 0; decision = decisions_[decision.previous]) {
        plan.choices[i] = decision.choices;
      }
    }
    return plans;
  }

 private:
  float margin() const { return kHopeless * (1 + byte_weight_); }

  void extend(const Path& path, const Node& node) {
    const auto position = static_cast<uint32_t>(first_decision_ + (&path - paths_.data()));
    for (std::optional<uint32_t> digits = 0; digits;) {
      Choices choices(*digits);
      Machine machine(graph_, path.state, byte_weight_);
      if (machine.run(node, choices)) {
        if (effort_.is_plain) end_statement(machine, node);
        const float cost = path.cost + machine.cost();
        const float rank = cost + outlook(machine.state()) * (1 + byte_weight_ / 2);
        best_ = std::min(best_, rank);
        if (rank <= best_ + margin())
          offer(next_, {machine.state(), cost, rank, {position, *digits}});
      }
      digits = choices.next();
    }
  }

  const Graph& graph_;
  const Effort& effort_;
  float byte_weight_, best_ = 0;
  std::vector<Path> paths_, next_;
  std::vector<Decision> decisions_;
  uint32_t first_decision_ = 0;  // that of paths_[0]
};

}  // namespace

float byte_weight_at(const Graph& graph, float frequency) {
  if (graph.is_for_size) return kCyclesPerByteForSize;
  return std::clamp(kCyclesPerByte / frequency, 0.01F, 2.0F);
}

void end_statement(Machine& machine, const Node& node) {
  if (node.kind == Node::Kind::store) machine.forget_registers();
}

// A dirty variable may still need a store, and each one that is held may save a load.
float outlook(const State& state) {
  float cycles = is_number(state.carry) ? -0.25F : 0;
  for (const Reg reg : kRegs) {
    const Var var = state.held[reg];
    if (!var || std::countr_zero(state.holders(var)) != reg) continue;
    cycles += (state.is_dirty(reg) ? 2.25F : 0) - (is_number(var) ? 0.75F : 1.5F);
  }
  return cycles;
}

std::vector<Plan> search_block(const Graph& graph, const Block& block, const State& in,
                               const Effort& effort) {
  Beam beam(graph, block, in, effort);
  for (const Node& node : block.nodes) beam.advance(node);
  return beam.plans(in, block.nodes.size());
}

}  // namespace xcc::backend
