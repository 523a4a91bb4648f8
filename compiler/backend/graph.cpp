#include "compiler/backend/graph.h"

#include <algorithm>
#include <cstdlib>
#include <ranges>

#include "compiler/support/postorder.h"

namespace xcc::backend {

std::optional<int> Node::plain_addend() const {
  if (kind != Kind::add || carry_in != kZero || carry_out || !is_number(in[1])) return std::nullopt;
  return static_cast<int8_t>(in[1].index);
}

bool Node::clobbers_carry() const {
  if (kind == Kind::add) return std::abs(plain_addend().value_or(0)) != 1;
  return kind == Kind::subtract || kind == Kind::signed_less || kind == Kind::shift || is_call();
}

bool Block::is_live_in(Var var) const { return std::ranges::binary_search(live_in, var); }

Graph::Graph() {
  for (int32_t value = 0; value < 256; ++value) {
    vars.add({.kind = Variable::Kind::constant, .value = {.offset = value}});
  }
}

bool may_alias(const Place& a, const Place& b, const SymbolTable& symbols) {
  if (b.holder && b.holder == a.object) return true;
  if (a.object && b.object && a.object != b.object) return false;
  for (const auto& [one, other] : {std::pair{a.object, b.object}, {b.object, a.object}}) {
    if (one && (symbols[one].is_constant || (!other && !symbols[one].is_exposed))) return false;
  }
  if (a.symbol != b.symbol || a.holder != b.holder || a.low != b.low || a.high != b.high)
    return true;
  if (a.index == b.index) return a.offset == b.offset;
  if (a.offset == b.offset && a.is_stepped_from(b)) return false;
  return !is_number(a.index) || !is_number(b.index);
}

// The rarest edge is followed first, and so ends up last: a loop's exit comes after all its body.
void order_blocks(Graph& graph) {
  std::vector<std::vector<size_t>> successors;
  for (const Block& block : graph.blocks) {
    std::vector<const Edge*> edges;
    for (const Edge& edge : block.edges | std::views::reverse) edges.push_back(&edge);
    std::ranges::stable_sort(edges, {}, &Edge::frequency);
    std::ranges::transform(edges, std::back_inserter(successors.emplace_back()),
                           [](const Edge* edge) { return edge->target.index; });
  }
  const std::vector<size_t> postorder = postorder_from(
      kEntry.index, successors.size(), [&](size_t block) -> auto& { return successors[block]; });
  graph.order = std::vector<BlockId>(postorder.rbegin(), postorder.rend());
}

IdVector<BlockId, std::vector<BlockId>> predecessors_of(const Graph& graph) {
  IdVector<BlockId, std::vector<BlockId>> predecessors(graph.blocks.size());
  for (const BlockId id : graph.order) {
    for (const Edge& edge : graph.blocks[id].edges) predecessors[edge.target].push_back(id);
  }
  return predecessors;
}

static IdVector<Var, bool> needed_variables(const Graph& graph) {
  IdVector<Var, bool> needed(graph.vars.size());
  IdVector<Var, std::vector<Var>> sources(graph.vars.size());
  std::vector<Var> work;
  for (const BlockId id : graph.order) {
    for (const Node& node : graph.blocks[id].nodes) {
      graph.for_each_use(node, [&](Var used) {
        if (node.has_effect()) return work.push_back(used);
        for_each_definition(node, [&](Var defined) { sources[defined].push_back(used); });
      });
    }
    for (const Edge& edge : graph.blocks[id].edges) {
      for (size_t i = 0; i < edge.arguments.size(); ++i) {
        sources[graph.blocks[edge.target].parameters[i]].push_back(edge.arguments[i]);
      }
    }
  }
  while (!work.empty()) {
    const Var var = work.back();
    work.pop_back();
    if (needed[var]) continue;
    needed[var] = true;
    work.insert(work.end(), sources[var].begin(), sources[var].end());
  }
  return needed;
}

void remove_dead_nodes(Graph& graph) {
  const IdVector<Var, bool> needed = needed_variables(graph);
  for (const BlockId id : graph.order) {
    Block& block = graph.blocks[id];
    for (Node& node : block.nodes) {
      for (Var* var : {&node.out[0], &node.out[1], &node.out[2], &node.carry_out}) {
        if (*var && !needed[*var]) *var = {};
      }
    }
    std::erase_if(block.nodes, [](const Node& node) {
      return !node.has_effect() && !node.result() && !node.carry_out;
    });
    for (Edge& edge : block.edges) {
      std::vector<Var> kept;
      for (size_t i = 0; i < edge.arguments.size(); ++i) {
        if (needed[graph.blocks[edge.target].parameters[i]]) kept.push_back(edge.arguments[i]);
      }
      edge.arguments = std::move(kept);
    }
  }
  for (const BlockId id : graph.order) {
    if (id == kEntry) continue;
    std::erase_if(graph.blocks[id].parameters, [&](Var var) { return !needed[var]; });
  }
}

// Follows each variable back from its uses to its definitions, so the time is that of the result.
void find_liveness(Graph& graph) {
  IdVector<Var, std::vector<BlockId>> exposed_in(graph.vars.size()), defined_in(graph.vars.size());
  for (const BlockId id : graph.order) {
    Block& block = graph.blocks[id];
    block.live_in.clear();
    const auto define = [&](Var var) { defined_in[var].push_back(id); };
    const auto use = [&](Var var) {
      if (graph.is_constant(var) || (graph.vars[var].place && !graph.vars[var].travels)) return;
      if (defined_in[var].empty() || defined_in[var].back() != id) exposed_in[var].push_back(id);
    };
    std::ranges::for_each(block.parameters, define);
    for (const Node& node : block.nodes) {
      graph.for_each_use(node, use);
      for_each_definition(node, define);
    }
    for (const Edge& edge : block.edges) std::ranges::for_each(edge.arguments, use);
  }

  const auto predecessors = predecessors_of(graph);
  IdVector<BlockId, Var> defines(graph.blocks.size());
  for (const Var var : graph.vars.ids()) {
    for (const BlockId id : defined_in[var]) defines[id] = var;
    for (std::vector<BlockId>& work = exposed_in[var]; !work.empty();) {
      const BlockId id = work.back();
      work.pop_back();
      std::vector<Var>& live = graph.blocks[id].live_in;
      if (!live.empty() && live.back() == var) continue;
      live.push_back(var);
      for (const BlockId from : predecessors[id]) {
        if (defines[from] != var) work.push_back(from);
      }
    }
  }
}

std::vector<Var> live_out(const Graph& graph, const Block& block) {
  std::vector<Var> live;
  for (const Edge& edge : block.edges) {
    const std::vector<Var>& wanted = graph.blocks[edge.target].live_in;
    live.insert(live.end(), wanted.begin(), wanted.end());
    for (const Var var : edge.arguments) {
      if (!graph.is_constant(var)) live.push_back(var);
    }
  }
  std::ranges::sort(live);
  live.erase(std::ranges::unique(live).begin(), live.end());
  return live;
}

void mark_last_uses(Graph& graph) {
  find_liveness(graph);
  IdVector<Var, BlockId> live_in_block(graph.vars.size());
  for (const BlockId id : graph.order) {
    Block& block = graph.blocks[id];
    for (const Var var : live_out(graph, block)) live_in_block[var] = id;
    for (auto node = block.nodes.rbegin(); node != block.nodes.rend(); ++node) {
      node->last_uses.clear();
      for_each_definition(*node, [&](Var var) { live_in_block[var] = {}; });
      graph.for_each_use(*node, [&](Var var) {
        if (std::exchange(live_in_block[var], id) != id) node->last_uses.push_back(var);
      });
    }
  }
}

}  // namespace xcc::backend
