// A loaded byte that stays in memory until its last use needs no load: each use reads the place.
// A byte that is stored at once needs no home either. With both, INC and ASL work on the
// program's own variables. Such a byte may also travel to later blocks.
#include <algorithm>

#include "compiler/backend/prepare/prepare.h"

namespace xcc::backend {
namespace {

// The most nodes that a variable may live for at its place, which keeps long blocks linear.
constexpr size_t kLongestLife = 96;
// The same for one that leaves its block, in blocks, and in reads for each run of its own block.
constexpr size_t kMostBlocks = 24;
constexpr float kMostReads = 3;

struct Use {
  BlockId block;
  size_t position = 0;  // the last in that block
};

struct Uses {
  std::vector<Use> by_block;
  std::vector<BlockId> entered;  // the blocks that it is live into
  unsigned count = 0;

  bool needs_direct = false;  // it is wanted where no index register is free
};

class PlaceFolding {
 public:
  PlaceFolding(Graph& graph, const SymbolTable& symbols)
      : graph_(graph),
        symbols_(symbols),
        uses_(graph.vars.size()),
        is_argument_(graph.vars.size()),
        is_travelling_index_(graph.vars.size()) {}

  void run() {
    find_liveness(graph_);
    for (const BlockId id : graph_.order) count_uses(id);
    for (const BlockId id : graph_.order) fold(id);
  }

 private:
  void count_uses(BlockId id) {
    const Block& block = graph_.blocks[id];
    for (size_t i = 0; i < block.nodes.size(); ++i) {
      const Node& node = block.nodes[i];
      const bool fills_registers = node.is_call() || node.kind == Node::Kind::return_;
      graph_.for_each_use(node, [&](Var var) {
        std::vector<Use>& by_block = uses_[var].by_block;
        if (by_block.empty() || by_block.back().block != id) by_block.push_back({id});
        by_block.back().position = i;
        ++uses_[var].count;
        uses_[var].needs_direct |= fills_registers || var == node.place.index;
      });
    }
    for (const Var var : block.live_in) uses_[var].entered.push_back(id);
    for (const Edge& edge : block.edges) {
      for (const Var var : edge.arguments) is_argument_[var] = true;
    }
  }

  // Backwards, so that the life of an index already covers the uses of what it addresses.
  void fold(BlockId id) {
    std::vector<Node>& nodes = graph_.blocks[block_ = id].nodes;
    for (size_t i = nodes.size(); i-- > 0;) {
      const Node& node = nodes[i];
      if (node.kind == Node::Kind::load && node.result()) {
        try_place(nodes, i, node.result(), 0);
      } else if (node.kind == Node::Kind::store && i > 0 && is_update(nodes[i - 1], node)) {
        try_place(nodes, i, node.in[0], 1);
      }
    }
    std::erase_if(nodes, [&](const Node& node) {
      const bool has_place = node.result() && graph_.vars[node.result()].place;
      return node.kind == Node::Kind::load && has_place && !graph_.vars[node.result()].travels;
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
    if (place.is_volatile || place.is_device || is_argument_[var] || graph_.vars[var].partner)
      return;
    if (!uses.entered.empty()) return try_travel(access, var);
    const size_t last_use = uses.by_block.empty() ? access : uses.by_block[0].position;
    if (last_use - access > kLongestLife) return;
    if (!place.is_direct()) {
      if (uses.needs_direct || uses.count - free_uses > (place.is_indirect() ? 1 : 3)) return;
    }
    for (size_t i = access + 1; i < last_use; ++i) {
      if (disturbs(nodes[i], place)) return;
    }
    graph_.vars[var].place = place;
    if (!place.index || graph_.is_constant(place.index) || uses.by_block.empty()) return;
    size_t& last = std::ranges::find(uses_[place.index].by_block, block_, &Use::block)->position;
    last = std::max(last, uses.by_block[0].position);
  }

  // Reading an array again takes a cycle more than reading a home would, and saves the store.
  bool pays_to_travel(const Place& place, const Uses& uses) const {
    if (!place.symbol || uses.entered.size() > kMostBlocks) return false;
    if (symbols_[place.symbol].is_contended) return false;  // no read of it may be added
    if (place.is_direct()) return static_cast<uint32_t>(place.offset) < symbols_[place.symbol].size;
    float reads = 0;
    for (const Use& use : uses.by_block) reads += graph_.blocks[use.block].frequency;
    const auto has_index = [&](BlockId id) {
      const Block& block = graph_.blocks[id];
      return block.is_live_in(place.index) || block.depth < graph_.blocks[block_].depth;
    };
    return !uses.needs_direct && !graph_.vars[place.index].place &&
           reads <= kMostReads * graph_.blocks[block_].frequency &&
           !graph_.vars[place.index].copy_of && std::ranges::all_of(uses.entered, has_index);
  }

  void try_travel(size_t access, Var var) {
    const Place& place = graph_.blocks[block_].nodes[access].place;
    const Uses& uses = uses_[var];
    if (is_travelling_index_[var] || !pays_to_travel(place, uses)) return;
    size_t budget = kLongestLife * 2;
    const auto is_quiet = [&](BlockId id, size_t first) {
      const Block& block = graph_.blocks[id];
      const auto needs_it = [&](const Edge& edge) {
        return graph_.blocks[edge.target].is_live_in(var);
      };
      const size_t last = std::ranges::any_of(block.edges, needs_it)
                              ? block.nodes.size()
                              : std::ranges::find(uses.by_block, id, &Use::block)->position;
      for (size_t i = first; i < last; ++i) {
        if (--budget == 0 || disturbs(block.nodes[i], place)) return false;
      }
      return true;
    };
    if (!is_quiet(block_, access + 1) ||
        !std::ranges::all_of(uses.entered, [&](BlockId id) { return is_quiet(id, 0); }))
      return;
    graph_.vars[var].place = place;
    graph_.vars[var].travels = true;
    if (place.index) is_travelling_index_[place.index] = true;
  }

  bool disturbs(const Node& node, const Place& place) const {
    const Variable* index = place.index ? &graph_.vars[place.index] : nullptr;
    return overwrites(node, place) || supersedes_address(node, place) ||
           (index != nullptr && index->place && overwrites(node, *index->place));
  }

  bool overwrites(const Node& node, const Place& place) const {
    return node.is_call() ||
           (node.kind == Node::Kind::store && may_alias(node.place, place, symbols_));
  }

  // Keeping the old index or pointer alive past its next value would cost a copy in each trip.
  bool supersedes_address(const Node& node, const Place& place) const {
    if (place.is_indirect() && node.plain_addend() && node.in[0] == place.index) return true;
    if (!node.result() || !is_argument_[node.result()] || !node.in[0]) return false;
    return node.in[0] == place.index || node.in[0] == place.low || node.in[0] == place.high;
  }

  Graph& graph_;
  const SymbolTable& symbols_;
  IdVector<Var, Uses> uses_;
  IdVector<Var, bool> is_argument_, is_travelling_index_;
  BlockId block_;
};

}  // namespace

void fold_places(Graph& graph, const SymbolTable& symbols) { PlaceFolding(graph, symbols).run(); }

}  // namespace xcc::backend
