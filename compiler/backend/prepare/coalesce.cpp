// Gives one name, and so one home, to variables whose lives do not overlap, where that saves a
// copy on an edge or lets an instruction work in place. The hottest wishes are granted first. The
// block parameters that are left become copies.
#include <algorithm>
#include <map>
#include <set>

#include "compiler/backend/prepare/prepare.h"

namespace xcc::backend {
namespace {

// Disjoint half-open spans, from start to end. A node reads at an even time and writes just after.
using Life = std::map<uint32_t, uint32_t>;

bool overlap(const Life& a, const Life& b) {
  if (a.size() > b.size()) return overlap(b, a);
  return std::ranges::any_of(a, [&](const auto& span) {
    const auto later = b.lower_bound(span.second);
    return later != b.begin() && std::prev(later)->second > span.first;
  });
}

void add_span(Life& life, uint32_t start, uint32_t end) {
  if (!life.empty() && life.rbegin()->second == start) {
    life.rbegin()->second = end;
  } else {
    life.emplace_hint(life.end(), start, end);
  }
}

IdVector<Var, Life> lives_of(const Graph& graph) {
  IdVector<Var, Life> lives(graph.vars.size());
  IdVector<Var, std::pair<uint32_t, uint32_t>> spans(graph.vars.size());
  uint32_t time = 0;
  for (const BlockId id : graph.order) {
    const Block& block = graph.blocks[id];
    std::vector<Var> seen;
    const auto define = [&](Var var) {
      seen.push_back(var);
      spans[var] = {time, time + 1};
    };
    std::ranges::for_each(block.live_in, define);
    std::ranges::for_each(block.parameters, define);
    for (const Node& node : block.nodes) {
      ++time;
      graph.for_each_use(node, [&](Var var) { spans[var].second = time + 1; });
      ++time;
      for_each_definition(node, define);
    }
    ++time;
    for (const Var var : live_out(graph, block)) spans[var].second = time;
    for (const Var var : seen) add_span(lives[var], spans[var].first, spans[var].second);
  }
  return lives;
}

struct Wish {
  float weight;
  Var a, b;
};

std::vector<Wish> wishes_of(const Graph& graph) {
  std::vector<Wish> wishes;
  for (const BlockId id : graph.order) {
    const Block& block = graph.blocks[id];
    for (const Edge& edge : block.edges) {
      for (size_t i = 0; i < edge.arguments.size(); ++i) {
        wishes.push_back(
            {edge.frequency, graph.blocks[edge.target].parameters[i], edge.arguments[i]});
      }
    }
    for (const Node& node : block.nodes) {
      const bool works_in_place = node.kind == Node::Kind::copy || node.kind == Node::Kind::shift ||
                                  (node.kind == Node::Kind::add && is_number(node.in[1]));
      if (works_in_place && node.result()) {
        wishes.push_back({block.frequency / 5, node.result(), node.in[0]});
      }
    }
  }
  std::ranges::stable_sort(wishes, std::greater{}, &Wish::weight);
  return wishes;
}

class Classes {
 public:
  explicit Classes(Graph& graph) : vars_(graph.vars), lives_(lives_of(graph)) {
    for (const Var var : vars_.ids()) leaders_.add(var);
  }

  Var find(Var var) {
    while (leaders_[var] != var) var = leaders_[var] = leaders_[leaders_[var]];
    return var;
  }

  // Two pointers merge as wholes or not at all.
  void try_merge(Var first, Var second) {
    const Var a = find(first), b = find(second);
    if (a == b || !has_home(a) || !has_home(b) || overlap(lives_[a], lives_[b])) return;
    if (vars_[a].partner && vars_[b].partner) {
      const Var other_a = find(vars_[a].partner), other_b = find(vars_[b].partner);
      if (vars_[a].is_high != vars_[b].is_high || overlap(lives_[other_a], lives_[other_b])) return;
      merge(other_a, other_b);
    }
    merge(a, b);
  }

  // Pointers whose low bytes are copies of one value can be one, if their high bytes can.
  // Gives the low bytes that are now shared.
  IdVector<Var, bool> share_low_bytes() {
    IdVector<Var, bool> is_shared(vars_.size());
    constexpr size_t kMostTries = 8;
    IdVector<Var, unsigned> members(vars_.size());
    for (const Var var : vars_.ids()) ++members[find(var)];
    std::map<Var, std::vector<Var>> pointers;
    for (const Var low : vars_.ids()) {
      if (!vars_[low].copy_of || vars_[low].is_high || members[low] != 1) continue;
      std::vector<Var>& others = pointers[vars_[low].copy_of];
      const auto high_of = [&](Var var) { return find(vars_[var].partner); };
      const auto host = std::ranges::find_if(others, [&](Var other) {
        return !overlap(lives_[high_of(other)], lives_[high_of(low)]);
      });
      if (host != others.end()) {
        merge(high_of(*host), high_of(low));
        leaders_[low] = *host;
        is_shared[*host] = true;
      } else if (others.size() < kMostTries) {
        others.push_back(low);
      }
    }
    return is_shared;
  }

 private:
  bool has_home(Var var) const {
    return vars_[var].kind == Variable::Kind::byte && !vars_[var].place;
  }

  void merge(Var a, Var b) {
    if (lives_[a].size() < lives_[b].size()) std::swap(a, b);
    lives_[a].merge(lives_[b]);
    leaders_[b] = a;
    if (!vars_[b].partner) return;
    vars_[a].partner = vars_[b].partner;
    vars_[a].is_high = vars_[b].is_high;
  }

  IdVector<Var, Variable>& vars_;
  IdVector<Var, Life> lives_;
  IdVector<Var, Var> leaders_;
};

void rename(Graph& graph, const IdVector<Var, Var>& names, const IdVector<Var, bool>& is_shared) {
  const auto update = [&](Var& var) {
    if (var) var = names[var];
  };
  const auto update_place = [&](Place& place) {
    for (Var* var : {&place.low, &place.high, &place.index}) update(*var);
  };
  for (Variable& variable : graph.vars) {
    update(variable.partner);
    if (variable.place) update_place(*variable.place);
  }
  for (Block& block : graph.blocks) {
    std::ranges::for_each(block.parameters, update);
    for (Edge& edge : block.edges) std::ranges::for_each(edge.arguments, update);
    for (Node& node : block.nodes) {
      std::ranges::for_each(node.in, update);
      std::ranges::for_each(node.out, update);
      update_place(node.place);
    }
    // A copy that is made twice is that of a shared low byte.
    std::set<Var> copied;
    std::erase_if(block.nodes, [&](const Node& node) {
      if (node.kind != Node::Kind::copy) return false;
      return node.in[0] == node.result() ||
             (is_shared[node.result()] && !copied.insert(node.result()).second);
    });
  }
}

// Copies that have the effect of assigning an edge's arguments all at once.
std::vector<Node> copies_for(Graph& graph, const Edge& edge) {
  std::map<Var, Var> source_of;
  std::map<Var, unsigned> readers;
  for (size_t i = 0; i < edge.arguments.size(); ++i) {
    const Var parameter = graph.blocks[edge.target].parameters[i];
    if (parameter == edge.arguments[i]) continue;
    source_of[parameter] = edge.arguments[i];
    ++readers[edge.arguments[i]];
  }
  std::vector<Node> copies;
  const auto copy = [&](Var to, Var from) {
    copies.push_back({.kind = Node::Kind::copy, .in = {from}, .out = {to}});
  };
  // Assigning a variable can free its source to be assigned next.
  const auto assign_from = [&](Var to, Var saved, Var spare) {
    while (readers[to] == 0 && source_of.contains(to)) {
      const Var from = source_of.extract(to).mapped();
      copy(to, from == saved ? spare : from);
      --readers[to = from];
    }
  };
  for (const Var parameter : graph.blocks[edge.target].parameters) assign_from(parameter, {}, {});
  while (!source_of.empty()) {
    const Var in_cycle = source_of.begin()->first, spare = graph.new_var();
    copy(spare, in_cycle);
    readers[in_cycle] = 0;
    assign_from(in_cycle, in_cycle, spare);
  }
  return copies;
}

void insert_copies(Graph& graph, BlockId from, size_t edge_index) {
  Edge& edge = graph.blocks[from].edges[edge_index];
  std::vector<Node> copies = copies_for(graph, edge);
  edge.arguments.clear();
  if (copies.empty()) return;
  std::vector<Node>& nodes = graph.blocks[from].nodes;
  for (Node& copy : copies) copy.line = nodes.back().line;
  if (nodes.back().kind == Node::Kind::jump) {
    nodes.insert(nodes.end() - 1, copies.begin(), copies.end());
    return;
  }
  copies.push_back({.kind = Node::Kind::jump, .line = nodes.back().line});
  Block between{.nodes = std::move(copies),
                .edges = {edge},
                .depth = std::min(graph.blocks[from].depth, graph.blocks[edge.target].depth),
                .frequency = edge.frequency};
  edge.target = BlockId(graph.blocks.size());
  graph.blocks.add(std::move(between));
}

}  // namespace

IdVector<Var, Var> coalesce(Graph& graph) {
  find_liveness(graph);
  Classes classes(graph);
  for (const Wish& wish : wishes_of(graph)) classes.try_merge(wish.a, wish.b);
  const IdVector<Var, bool> is_shared = classes.share_low_bytes();
  IdVector<Var, Var> names;
  for (const Var var : graph.vars.ids()) names.add(classes.find(var));
  rename(graph, names, is_shared);

  for (const BlockId id : graph.order) {
    for (size_t i = 0; i < graph.blocks[id].edges.size(); ++i) insert_copies(graph, id, i);
  }
  for (Block& block : graph.blocks) block.parameters.clear();
  order_blocks(graph);
  return names;
}

}  // namespace xcc::backend
