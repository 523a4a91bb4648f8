// (zp),Y needs a pointer's bytes side by side. The hottest accesses get them without a copy.
#include <algorithm>
#include <map>

#include "compiler/backend/prepare/prepare.h"

namespace xcc::backend {
namespace {

class Pairing {
 public:
  explicit Pairing(Graph& graph)
      : graph_(graph), defined_in_(graph.vars.size(), kEntry), copies_(graph.blocks.size()) {
    for (const BlockId id : graph.order) {
      for (const Var var : graph.blocks[id].parameters) defined_in_[var] = id;
      for (const Node& node : graph.blocks[id].nodes) {
        for_each_definition(node, [&](Var var) { defined_in_[var] = id; });
      }
    }
  }

  void run() {
    std::vector<BlockId> by_heat = graph_.order;
    std::ranges::stable_sort(by_heat, std::greater{},
                             [&](BlockId id) { return graph_.blocks[id].frequency; });
    for (const BlockId id : by_heat) {
      for (Node& node : graph_.blocks[id].nodes) {
        if (node.place.is_indirect() && !node.place.holder) pair(node.place);
      }
    }
    // `order_nodes` moves each copy up to before its uses.
    for (const BlockId id : graph_.order) {
      std::vector<Node>& nodes = graph_.blocks[id].nodes;
      nodes.insert(nodes.end() - 1, copies_[id].begin(), copies_[id].end());
    }
  }

 private:
  void pair(Place& place) {
    auto& [low, high] = pairs_[{place.low, place.high}];
    if (!low) {
      low = unpaired(place.low, place.high);
      graph_.vars[low].partner = low;  // taken, in case both bytes are one variable
      high = unpaired(place.high, place.low);
      graph_.vars[low].partner = high;
      graph_.vars[high].partner = low;
      graph_.vars[high].is_high = true;
    }
    place.low = low;
    place.high = high;
  }

  // The byte itself or a copy. A constant is put in place outside the loops of the other byte.
  Var unpaired(Var byte, Var other) {
    const bool is_constant = graph_.is_constant(byte);
    if (!is_constant && !graph_.vars[byte].partner) return byte;
    const BlockId where =
        is_constant ? graph_.blocks[defined_in_[other]].outside : defined_in_[byte];
    const Var copy = graph_.vars.add({.copy_of = byte});
    copies_[where].push_back({.kind = Node::Kind::copy, .in = {byte}, .out = {copy}});
    return copy;
  }

  Graph& graph_;
  IdVector<Var, BlockId> defined_in_;
  IdVector<BlockId, std::vector<Node>> copies_;
  std::map<std::pair<Var, Var>, std::pair<Var, Var>> pairs_;
};

}  // namespace

void pair_pointers(Graph& graph) { Pairing(graph).run(); }

}  // namespace xcc::backend
