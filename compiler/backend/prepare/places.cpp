// A loaded byte that stays in memory until its last use needs no load: each use reads the place.
// A byte that is stored at once needs no home either. With both, INC and ASL work on the
// program's own variables.
#include <algorithm>

#include "compiler/backend/prepare/prepare.h"

namespace xcc::backend {
namespace {

// The most nodes that a variable may live for at its place, which keeps long blocks linear.
constexpr size_t kLongestLife = 96;

struct Uses {
  size_t last = 0;
  unsigned count = 0;
  bool needs_home = false;    // it leaves its block, or is half of a pointer
  bool needs_direct = false;  // it is wanted where no index register is free
};

class PlaceFolding {
 public:
  PlaceFolding(Graph& graph, const SymbolTable& symbols)
      : graph_(graph),
        symbols_(symbols),
        uses_(graph.vars.size()),
        is_argument_(graph.vars.size()) {}

  void run() {
    find_liveness(graph_);
    for (const BlockId id : graph_.order) count_uses(graph_.blocks[id]);
    for (const BlockId id : graph_.order) fold(graph_.blocks[id].nodes);
  }

 private:
  void count_uses(const Block& block) {
    for (size_t i = 0; i < block.nodes.size(); ++i) {
      const Node& node = block.nodes[i];
      const bool fills_registers = node.is_call() || node.kind == Node::Kind::return_;
      graph_.for_each_use(node, [&](Var var) {
        uses_[var].last = i;
        ++uses_[var].count;
        uses_[var].needs_direct |= fills_registers || var == node.place.index;
      });
    }
    for (const Var var : live_out(graph_, block)) uses_[var].needs_home = true;
    for (const Edge& edge : block.edges) {
      for (const Var var : edge.arguments) is_argument_[var] = true;
    }
  }

  // Backwards, so that the life of an index already covers the uses of what it addresses.
  void fold(std::vector<Node>& nodes) {
    for (size_t i = nodes.size(); i-- > 0;) {
      const Node& node = nodes[i];
      if (node.kind == Node::Kind::load && node.result()) {
        try_place(nodes, i, node.result(), 0);
      } else if (node.kind == Node::Kind::store && i > 0 && is_update(nodes[i - 1], node)) {
        try_place(nodes, i, node.in[0], 1);
      }
    }
    std::erase_if(nodes, [&](const Node& node) {
      return node.kind == Node::Kind::load && node.result() && graph_.vars[node.result()].place;
    });
  }

  static bool is_update(const Node& maker, const Node& store) {
    return maker.result() == store.in[0] && maker.kind != Node::Kind::load && !maker.is_call() &&
           store.place.index != store.in[0];
  }

  // `free_uses` of the variable do not read the place.
  void try_place(const std::vector<Node>& nodes, size_t access, Var var, unsigned free_uses) {
    const Place& place = nodes[access].place;
    const Uses& uses = uses_[var];
    if (place.is_volatile || place.is_device || uses.needs_home || graph_.vars[var].partner) return;
    if (uses.last - access > kLongestLife) return;
    if (!place.is_direct()) {
      if (uses.needs_direct || uses.count - free_uses > (place.is_indirect() ? 1 : 3)) return;
    }
    for (size_t i = access + 1; i < uses.last; ++i) {
      if (overwrites(nodes[i], place) || supersedes_address(nodes[i], place)) return;
    }
    graph_.vars[var].place = place;
    if (place.index) uses_[place.index].last = std::max(uses_[place.index].last, uses.last);
  }

  bool overwrites(const Node& node, const Place& place) const {
    return node.is_call() ||
           (node.kind == Node::Kind::store && may_alias(node.place, place, symbols_));
  }

  // Keeping the old index or pointer alive past its next value would cost a copy in each trip.
  bool supersedes_address(const Node& node, const Place& place) const {
    if (!node.result() || !is_argument_[node.result()] || !node.in[0]) return false;
    return node.in[0] == place.index || node.in[0] == place.low || node.in[0] == place.high;
  }

  Graph& graph_;
  const SymbolTable& symbols_;
  IdVector<Var, Uses> uses_;
  IdVector<Var, bool> is_argument_;
};

}  // namespace

void fold_places(Graph& graph, const SymbolTable& symbols) { PlaceFolding(graph, symbols).run(); }

}  // namespace xcc::backend
