// Orders a block by demand: each effect in turn pulls in what it needs, so a byte is made just
// before its use and can stay in A. Two wishes bend that order, and give way where they would make
// a cycle:
//
// - Whatever else needs the carry goes before or after a carry chain, not into it.
// - A variable's next value is made after the last use of its present one, so both share a home.
//
// A carry that is overwritten all the same is then saved in a byte, or made again.
#include <algorithm>
#include <map>

#include "compiler/backend/prepare/prepare.h"

namespace xcc::backend {
namespace {

using NodeId = Id<struct NodeTag>;

// Past this many, accesses are taken to alias, which keeps long blocks linear.
constexpr size_t kAliasWindow = 48;
// A wish is dropped at this depth of demands, which bounds the compiler's own stack.
constexpr unsigned kDeepestDemand = 2000;

struct Facts {
  IdVector<Var, NodeId> definition;  // within the block at hand
  IdVector<Var, Var> feeds;          // a block parameter that takes the variable
};

class BlockOrder {
 public:
  BlockOrder(const Graph& graph, Block& block, const SymbolTable& symbols, Facts& facts)
      : graph_(graph),
        block_(block),
        symbols_(symbols),
        facts_(facts),
        items_(block.nodes.size()) {}

  void run() {
    for (const NodeId id : items_.ids()) {
      for_each_definition(node(id), [&](Var var) { facts_.definition[var] = id; });
    }
    link_memory();
    for (const NodeId id : items_.ids()) link_operands(id);
    place_all();

    std::vector<Node> ordered;
    for (const NodeId id : placed_) {
      for_each_definition(node(id), [&](Var var) { facts_.definition[var] = {}; });
      ordered.push_back(std::move(block_.nodes[id.index]));
    }
    block_.nodes = std::move(ordered);
  }

 private:
  struct Item {
    std::vector<NodeId> needs;  // in the order in which to place them
    NodeId next_in_chain;       // takes this one's carry
    bool is_placed = false, is_active = false, is_cleared = false;
  };

  const Node& node(NodeId id) const { return block_.nodes[id.index]; }

  bool conflicts(NodeId effect, NodeId load) const {
    if (node(effect).is_call()) return true;
    return node(effect).kind == Node::Kind::store &&
           may_alias(node(effect).place, node(load).place, symbols_);
  }

  void link_memory() {
    std::vector<NodeId> effects, loads;
    for (const NodeId id : items_.ids()) {
      std::vector<NodeId>& needs = items_[id].needs;
      if (node(id).has_effect()) {
        if (!effects.empty()) needs.push_back(effects.back());
        const bool is_full = loads.size() > kAliasWindow;
        std::erase_if(loads, [&](NodeId load) {
          if (!is_full && !conflicts(id, load)) return false;
          needs.push_back(load);
          return true;
        });
        effects.push_back(id);
      } else if (node(id).kind == Node::Kind::load) {
        for (size_t back = 1; back <= effects.size() && needs.empty(); ++back) {
          const NodeId effect = effects[effects.size() - back];
          if (back > kAliasWindow || conflicts(effect, id)) needs.push_back(effect);
        }
        loads.push_back(id);
      }
    }
  }

  bool has_stepped_index(NodeId id) const {
    const Var index = node(id).kind == Node::Kind::load ? node(id).place.index : Var{};
    const NodeId step = index ? facts_.definition[index] : NodeId{};
    return step && node(step).plain_addend() && !node(step).clobbers_carry();
  }

  // A load through the pointer that a store steps, or at a further index than the store's own.
  static bool is_in_the_way(const Place& load, const Place& store) {
    return (load.holder && load.holder == store.symbol) || load.is_stepped_from(store);
  }

  // The address first and the left operand last, since that one is wanted in A. A load whose index
  // takes only a step goes later still, so that the index is stepped in turn.
  void link_operands(NodeId id) {
    const Node& user = node(id);
    std::vector<NodeId> operands;
    for (const Var var : {user.carry_in, user.place.low, user.place.high, user.place.index,
                          user.in[2], user.in[1], user.in[0]}) {
      if (!var || graph_.is_constant(var)) continue;
      users_[var].push_back(id);
      if (const NodeId source = facts_.definition[var]) operands.push_back(source);
    }
    if (user.kind != Node::Kind::store)
      std::ranges::stable_partition(operands,
                                    [&](NodeId source) { return !has_stepped_index(source); });
    std::vector<NodeId>& needs = items_[id].needs;
    // The loads that a store must wait for are often its own operands, which come in their turn.
    const auto goes_first = [&](NodeId need) {
      return node(need).has_effect() || is_in_the_way(node(need).place, user.place);
    };
    needs.insert(std::ranges::stable_partition(needs, goes_first).begin(), operands.begin(),
                 operands.end());
    if (graph_.is_flag(user.carry_in)) {
      NodeId& next = items_[facts_.definition[user.carry_in]].next_in_chain;
      if (!next) next = id;
    }
  }

  void place_all() {
    const NodeId last(items_.size() - 1);
    for (const NodeId id : items_.ids()) {
      if (id != last && node(id).has_effect()) demand(id);
    }
    // What the terminator tests comes last, to leave its flags in place.
    IdVector<NodeId, bool> is_tested(items_.size());
    for (const NodeId id : items_[last].needs) is_tested[id] = true;
    for (size_t i = items_.size(); i-- > 0;) {
      const NodeId next = items_[NodeId(i)].next_in_chain;
      if (next && is_tested[next]) is_tested[NodeId(i)] = true;
    }
    const std::vector<Var> leaving = live_out(graph_, block_);
    // A load that nothing here has asked for would only take up a register meanwhile.
    for (const bool takes_loads : {false, true}) {
      for (const NodeId id : items_.ids()) {
        if (is_tested[id] || (node(id).kind == Node::Kind::load) != takes_loads) continue;
        if (std::ranges::binary_search(leaving, node(id).result())) demand(id);
      }
    }
    demand(last);
  }

  // A chain of demands that is too deep to follow is placed from its far end.
  void demand(NodeId id) {
    for (std::vector<NodeId> goals{id}; !goals.empty();) {
      if (place(goals.back())) {
        goals.pop_back();
      } else {
        goals.push_back(too_deep_);
      }
    }
  }

  // Fails if the node needs one that is waiting for it.
  bool place(NodeId id) {
    Item& item = items_[id];
    if (item.is_placed || item.is_active) return item.is_placed;
    if (depth_ > kDeepestDemand) {
      too_deep_ = id;
      return false;
    }
    item.is_active = true;
    ++depth_;
    if (depth_ < kDeepestDemand / 2) grant_wishes(id);
    if (std::ranges::all_of(item.needs, [&](NodeId need) { return place(need); })) {
      finish_chain_before(id);  // which must not go ahead of this node if it needs it
      item.is_placed = true;
      placed_.push_back(id);
      if (node(id).clobbers_carry()) awaits_carry_ = item.next_in_chain;
    }
    --depth_;
    item.is_active = false;
    return item.is_placed;
  }

  void grant_wishes(NodeId id) {
    finish_chain_before(id);
    if (graph_.is_flag(node(id).carry_in)) return;
    for (NodeId link = id; link; link = items_[link].next_in_chain) {
      place_users_of_old_value(link);
      if (!items_[id].next_in_chain) return;
      for (const NodeId need : items_[link].needs) clear_way(need);
    }
  }

  void finish_chain_before(NodeId id) {
    if (!node(id).clobbers_carry()) return;
    while (awaits_carry_ && awaits_carry_ != id && !node(awaits_carry_).is_terminator()) {
      if (!place(std::exchange(awaits_carry_, {}))) return;
    }
  }

  // Places those of a node's needs that would overwrite the carry.
  void clear_way(NodeId start) {
    for (std::vector<NodeId> work{start}; !work.empty();) {
      const NodeId id = work.back();
      work.pop_back();
      Item& item = items_[id];
      if (item.is_placed || item.is_active || std::exchange(item.is_cleared, true)) continue;
      if (node(id).clobbers_carry()) {
        place(id);
      } else {
        work.insert(work.end(), item.needs.rbegin(), item.needs.rend());
      }
    }
  }

  void place_users_of_old_value(NodeId id) {
    const Var result = node(id).result();
    if (!result || !facts_.feeds[result]) return;
    const bool is_update = is_number(node(id).in[1]) || node(id).kind == Node::Kind::shift;
    for (const Var old : {facts_.feeds[result], is_update ? node(id).in[0] : Var{}}) {
      const auto found = users_.find(old);
      if (found == users_.end()) continue;
      for (const NodeId user : std::exchange(found->second, {})) {
        if (user != id && !node(user).is_terminator()) place(user);
      }
    }
  }

  const Graph& graph_;
  Block& block_;
  const SymbolTable& symbols_;
  Facts& facts_;
  IdVector<NodeId, Item> items_;
  std::map<Var, std::vector<NodeId>> users_;
  std::vector<NodeId> placed_;
  NodeId awaits_carry_, too_deep_;
  unsigned depth_ = 0;
};

// Moves a store up to the last one of the same value, so that one load serves both.
void gather_stores(std::vector<Node>& nodes, const SymbolTable& symbols, bool keeps_lines) {
  constexpr ptrdiff_t kFurthest = 12;
  for (auto store = nodes.begin(); store != nodes.end(); ++store) {
    if (store->kind != Node::Kind::store || store->place.is_volatile) continue;
    const Place& place = store->place;
    for (auto after = store; after != nodes.begin() && store - after < kFurthest; --after) {
      const Node& node = after[-1];
      if (keeps_lines && node.line != store->line) break;
      if (node.kind == Node::Kind::store && node.in[0] == store->in[0]) {
        std::rotate(after, store, store + 1);
        break;
      }
      const bool accesses = node.kind == Node::Kind::store || node.kind == Node::Kind::load;
      const std::array needed{store->in[0], place.low, place.high, place.index};
      if (node.is_call() || node.place.is_volatile ||
          (accesses &&
           (may_alias(node.place, place, symbols) || may_alias(place, node.place, symbols))) ||
          (node.result() && std::ranges::count(needed, node.result()) != 0)) {
        break;
      }
    }
  }
}

// The flags that something overwrites before a use.
std::map<Var, Node> lost_carries(const Graph& graph, const Block& block) {
  std::map<Var, Node> lost;
  Var held;
  for (const Node& node : block.nodes) {
    if (graph.is_flag(node.carry_in) && node.carry_in != held) lost[node.carry_in];
    if (node.clobbers_carry()) held = node.carry_out;
  }
  return lost;
}

void keep_carries(Graph& graph, Block& block) {
  std::map<Var, Node> makers = lost_carries(graph, block);
  if (makers.empty()) return;
  for (Node& node : std::exchange(block.nodes, {})) {
    if (const auto maker = makers.find(node.carry_in); maker != makers.end()) {
      node.carry_in = maker->second.carry_out = graph.new_var(Variable::Kind::flag);
      block.nodes.push_back(maker->second);
    }
    block.nodes.push_back(node);
    const auto maker = makers.find(node.carry_out);
    if (maker == makers.end()) continue;
    maker->second = {.kind = node.kind, .op = node.op, .in = node.in, .line = node.line};
    if (node.kind == Node::Kind::shift) continue;
    if (is_number(node.carry_in)) {
      maker->second.carry_in = node.carry_in;
      continue;
    }
    const Var saved = graph.new_var();
    block.nodes.push_back({.kind = Node::Kind::shift,
                           .op = mir::Op::rol,
                           .in = {kZero},
                           .out = {saved},
                           .carry_in = node.carry_out,
                           .line = node.line});
    maker->second = {
        .kind = Node::Kind::shift, .op = mir::Op::ror, .in = {saved}, .line = node.line};
  }
}

}  // namespace

void order_nodes(Graph& graph, const SymbolTable& symbols, bool keeps_lines) {
  find_liveness(graph);
  Facts facts{IdVector<Var, NodeId>(graph.vars.size()), IdVector<Var, Var>(graph.vars.size())};
  for (const BlockId id : graph.order) {
    for (const Edge& edge : graph.blocks[id].edges) {
      for (size_t i = 0; i < edge.arguments.size(); ++i) {
        facts.feeds[edge.arguments[i]] = graph.blocks[edge.target].parameters[i];
      }
    }
  }
  for (const BlockId id : graph.order) BlockOrder(graph, graph.blocks[id], symbols, facts).run();
  for (const BlockId id : graph.order) {
    gather_stores(graph.blocks[id].nodes, symbols, keeps_lines);
    keep_carries(graph, graph.blocks[id]);
  }
  remove_dead_nodes(graph);
}

}  // namespace xcc::backend
