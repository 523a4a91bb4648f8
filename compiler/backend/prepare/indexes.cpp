// All indexes through a pointer take their turn in Y. Those that differ by a number reach different
// bytes, and a step back to an earlier one is cheaper than keeping it.
//
//     sty old; iny; lda (p),y; ldy old     =>     iny; lda (p),y; dey
#include <map>
#include <set>

#include "compiler/backend/prepare/prepare.h"

namespace xcc::backend {
namespace {

// Beyond this, a load of the index is quicker.
constexpr int kLongestStep = 2;

// Of one block only, since the checker forgets at its start how values were made.
class Origins {
 public:
  Origin of(Var var) const {
    const auto found = origins_.find(var);
    return found == origins_.end() ? Origin{var} : found->second;
  }

  void note(const Node& node) {
    if (!node.plain_addend() || !node.result()) return;
    const auto [base, distance] = of(node.in[0]);
    origins_[node.result()] = {base, static_cast<uint8_t>(distance + node.in[1].index)};
  }

 private:
  std::map<Var, Origin> origins_;
};

class Stepper {
 public:
  Stepper(Graph& graph, Block& block) : graph_(graph), block_(block) {}

  void run() {
    for (Node& node : std::exchange(block_.nodes, {})) {
      origins_.note(node);
      if (node.plain_addend() && node.result()) {
        if (former_.contains(node.in[0]) && is_near(node.result())) restart(node);
        if (node.in[0] == latest_) made_from_latest_.insert(node.result());
      } else if (node.place.is_indirect()) {
        visit_access(node);
      }
      block_.nodes.push_back(std::move(node));
    }
  }

 private:
  int distance_to(Var index) const {
    return static_cast<int8_t>(origins_.of(index).distance - origins_.of(latest_).distance);
  }

  bool is_near(Var index) const {
    return latest_ && origins_.of(index).base == origins_.of(latest_).base &&
           std::abs(distance_to(index)) <= kLongestStep;
  }

  // A step of two would need the carry, where the old one may have left it alone.
  void restart(Node& sum) {
    if (const int distance = distance_to(sum.result()); std::abs(distance) > 1)
      step(distance / 2, sum.line);
    const int rest = distance_to(sum.result());
    sum.in = {latest_, number(rest)};
    if (rest == 0)
      sum = {.kind = Node::Kind::copy, .in = {latest_}, .out = sum.out, .line = sum.line};
  }

  void visit_access(Node& access) {
    Var& index = access.place.index;
    if (index == latest_) return;
    if (is_near(index) && !made_from_latest_.contains(index)) {
      while (const int distance = distance_to(index)) step(distance < 0 ? -1 : 1, access.line);
      former_.insert(std::exchange(index, latest_));
    } else {
      move_to(index);
    }
  }

  // By one, which leaves the carry alone.
  void step(int addend, SourceLine line) {
    const Var next = graph_.new_var();
    block_.nodes.push_back({.kind = Node::Kind::add,
                            .in = {latest_, number(addend)},
                            .out = {next},
                            .carry_in = kZero,
                            .line = line});
    origins_.note(block_.nodes.back());
    move_to(next);
  }

  void move_to(Var index) {
    if (latest_) former_.insert(latest_);
    former_.erase(latest_ = index);
    made_from_latest_.clear();
  }

  Graph& graph_;
  Block& block_;
  Origins origins_;
  Var latest_;  // what Y holds
  std::set<Var> former_, made_from_latest_;
};

}  // namespace

void find_origins(Graph& graph) {
  for (const BlockId id : graph.order) {
    Origins origins;
    for (Node& node : graph.blocks[id].nodes) {
      origins.note(node);
      if (node.place.is_indirect() && !graph.is_constant(node.place.index))
        node.place.origin = origins.of(node.place.index);
    }
  }
}

void step_indexes(Graph& graph) {
  for (const BlockId id : graph.order) Stepper(graph, graph.blocks[id]).run();
  remove_dead_nodes(graph);
}

}  // namespace xcc::backend
