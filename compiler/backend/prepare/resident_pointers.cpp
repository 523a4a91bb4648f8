// A pointer that lies in a global in page zero is used there, with no copy. For `*cursor++ = c`,
// the stores of the new pointer first move past the access through the old one. For `*++cursor`,
// the access goes through the new one.
#include <algorithm>
#include <map>

#include "compiler/backend/prepare/prepare.h"

namespace xcc::backend {
namespace {

// How far a store may move, which keeps long blocks linear.
constexpr size_t kFurthestMove = 32;

class Residents {
 public:
  Residents(std::vector<Node>& nodes, const SymbolTable& symbols)
      : nodes_(nodes), symbols_(symbols) {}

  // Whether any access was changed.
  bool run() {
    follow_steps();
    bool has_changed = false;
    for (size_t i = 0; i < nodes_.size(); ++i) {
      if (nodes_[i].kind == Node::Kind::store && is_in_holder(nodes_[i].place)) postpone(i);
      Node& node = nodes_[i];
      if (node.is_call()) held_.clear();
      if (is_in_holder(node.place) && !node.is_call()) {
        held_[node.place.symbol][node.place.offset] =
            node.kind == Node::Kind::store ? node.in[0] : node.result();
      }
      for (const auto& [holder, bytes] : held_) {
        if (!goes_through(node.place, bytes)) continue;
        node.place.low = node.place.high = kZero;
        node.place.holder = holder;
        has_changed = true;
      }
    }
    return has_changed;
  }

 private:
  using Bytes = std::array<Var, 2>;

  // Only such a place can change a private global of two bytes.
  bool is_in_holder(const Place& place) {
    if (!place.object) return false;
    const Symbol& symbol = symbols_[place.object];
    const bool is_plain = place.symbol == place.object && place.is_direct() && !place.is_volatile &&
                          (place.offset == 0 || place.offset == 1);
    if (!is_plain) held_.erase(place.object);
    return is_plain && symbol.in_zero_page && !symbol.is_exposed && symbol.size == 2 &&
           symbol.kind == Symbol::Kind::global;
  }

  static bool goes_through(const Place& place, Bytes pointer) {
    return place.is_indirect() && !place.holder && !place.is_volatile && !place.is_device &&
           Bytes{place.low, place.high} == pointer;
  }

  // Once a pointer plus a number is stored in a holder, what lies that far on is reached from it.
  void follow_steps() {
    struct Step {
      Bytes from, to;
      uint32_t distance;
    };
    std::map<Var, const Node*> by_carry;
    std::map<Var, Step> by_high_byte;
    const Step* stored = nullptr;
    for (Node& node : nodes_) {
      if (node.kind == Node::Kind::add && is_number(node.in[1])) {
        if (node.carry_in == kZero && node.carry_out) by_carry[node.carry_out] = &node;
        const auto low = by_carry.find(node.carry_in);
        if (low != by_carry.end() && node.in[1] == kZero && low->second->result()) {
          by_high_byte[node.result()] = {{low->second->in[0], node.in[0]},
                                         {low->second->result(), node.result()},
                                         low->second->in[1].index};
        }
      }
      if (node.is_call()) stored = nullptr;
      if (node.kind == Node::Kind::store && is_in_holder(node.place) &&
          by_high_byte.contains(node.in[0]))
        stored = &by_high_byte.at(node.in[0]);
      Place& place = node.place;
      if (stored != nullptr && goes_through(place, stored->from) && is_number(place.index) &&
          place.index.index >= stored->distance) {
        place.low = stored->to[0];
        place.high = stored->to[1];
        place.index = number(place.index.index - stored->distance);
      }
    }
  }

  // Moves this store to a holder, and any others to it, past the last access through the old value.
  void postpone(size_t first) {
    const SymbolId holder = nodes_[first].place.symbol;
    if (!held_.contains(holder)) return;
    size_t end = first;
    for (size_t i = first; i < std::min(nodes_.size(), first + kFurthestMove); ++i) {
      const Node& node = nodes_[i];
      const bool may_move = node.kind == Node::Kind::store && !node.place.is_volatile;
      if (node.is_call() || (node.place.object == holder && !may_move)) break;
      if (goes_through(node.place, held_[holder])) end = i + 1;
    }
    std::stable_partition(nodes_.begin() + static_cast<ptrdiff_t>(first),
                          nodes_.begin() + static_cast<ptrdiff_t>(end),
                          [&](const Node& node) { return node.place.object != holder; });
  }

  std::vector<Node>& nodes_;
  const SymbolTable& symbols_;
  std::map<SymbolId, Bytes> held_;
};

}  // namespace

void use_resident_pointers(Graph& graph, const SymbolTable& symbols) {
  const auto touches_holder = [&](const Node& node) {
    return node.place.object && symbols[node.place.object].in_zero_page;
  };
  bool has_changed = false;
  for (const BlockId id : graph.order) {
    std::vector<Node>& nodes = graph.blocks[id].nodes;
    if (std::ranges::any_of(nodes, touches_holder)) has_changed |= Residents(nodes, symbols).run();
  }
  if (has_changed) remove_dead_nodes(graph);
}

}  // namespace xcc::backend
