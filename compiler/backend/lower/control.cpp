// Blocks, jumps and switches.
#include <algorithm>

#include "compiler/backend/lower/lowering.h"

namespace xcc::backend {

// A jump through a table takes about as long as four compares, and needs a bounds check as well.
static constexpr size_t kFewestTableCases = 10, kSparsestTable = 4;
// Up to this many cases are tried one by one.
static constexpr size_t kLongestChain = 3;

static bool suits_table(size_t cases, size_t entries, bool is_for_size) {
  constexpr size_t kDispatchBytes = 17, kBytesOfEntry = 2, kBytesOfTest = 5;  // some tests are far
  if (is_for_size) return kDispatchBytes + kBytesOfEntry * entries < kBytesOfTest * cases;
  return cases >= kFewestTableCases && entries <= kSparsestTable * cases;
}

// A block that runs in this share of the runs of the current one.
BlockId Lowering::new_block(float share) {
  const Block& current = graph_.blocks[block_];
  return graph_.blocks.add(
      {.depth = current.depth, .outside = current.outside, .frequency = current.frequency * share});
}

Edge Lowering::edge_to(BlockId block) const {
  return {.target = block, .frequency = graph_.blocks[block].frequency};
}

void Lowering::end_block(Node terminator, std::vector<Edge> edges) {
  append(std::move(terminator));
  Block& block = graph_.blocks[block_];
  block.edges = std::move(edges);
  for (Edge& edge : block.edges) {
    edge.frequency = std::clamp(edge.frequency, block.frequency / 1024, block.frequency);
  }
  carriers_.clear();
  shifted_out_.clear();
  carries_.clear();
}

void Lowering::lower_terminator(ir::BlockId id) {
  const ir::Terminator& end = fn_[id].terminator;
  std::vector<Edge> edges;
  for (const ir::Edge& edge : end.edges) {
    Bytes arguments;
    for (const ValueId argument : edge.arguments) {
      for (const Var byte : bytes_of(argument)) arguments.push_back(byte);
    }
    edges.push_back({BlockId(edge.target.index), std::move(arguments),
                     static_cast<float>(frequencies_.of_edge(id, edges.size()))});
  }
  switch (end.kind) {
    case ir::Terminator::Kind::unreachable:
      return end_block({.kind = Kind::stop}, {});
    case ir::Terminator::Kind::jump:
      return end_block({.kind = Kind::jump}, std::move(edges));
    case ir::Terminator::Kind::branch:
      return branch_on(end.value, edges[0], edges[1]);
    case ir::Terminator::Kind::return_:
      return lower_return(end.value);
    case ir::Terminator::Kind::switch_:
      break;
  }
  std::vector<Case> cases;
  cases.reserve(end.cases.size());
  for (size_t i = 0; i < end.cases.size(); ++i) cases.push_back({end.cases[i], edges[i]});
  std::ranges::stable_sort(cases, {}, &Case::value);
  switch_on(bytes_of(end.value), cases, edges.back());
}

// The highest byte picks a group of cases, and the bytes below it pick within the group.
void Lowering::switch_on(std::span<const Var> value, std::span<const Case> cases,
                         const Edge& otherwise) {
  const Var top = value.back();
  const size_t below = value.size() - 1;
  const auto key = [&](const Case& each) { return each.value >> 8 * below & 0xFF; };
  std::vector<Case> groups;
  std::vector<std::span<const Case>> members;
  for (size_t first = 0, last = 0; first < cases.size(); first = last) {
    while (last < cases.size() && key(cases[last]) == key(cases[first])) ++last;
    if (is_number(top) && key(cases[first]) != top.index) continue;
    members.push_back(cases.subspan(first, last - first));
    const float share = static_cast<float>(last - first) / static_cast<float>(cases.size());
    groups.push_back(
        {key(cases[first]), below == 0 ? cases[first].edge : edge_to(new_block(share))});
  }
  search_cases(top, groups, otherwise, is_number(top) ? top.index : 0,
               is_number(top) ? top.index : 0xFF);
  for (size_t i = 0; below != 0 && i < groups.size(); ++i) {
    block_ = groups[i].edge.target;
    switch_on(value.first(below), members[i], otherwise);
  }
}

// The value is known to lie from `least` to `most`.
void Lowering::search_cases(Var value, std::span<const Case> cases, const Edge& otherwise,
                            unsigned least, unsigned most) {
  if (cases.empty() || least == most) {
    return end_block({.kind = Kind::jump}, {cases.empty() ? otherwise : cases[0].edge});
  }
  if (suits_table(cases.size(), cases.back().value + 1, linkage_.is_for_size())) {
    return jump_by_table(value, cases, otherwise, most);
  }
  const auto count = static_cast<float>(cases.size() + 1);
  if (cases.size() <= kLongestChain || linkage_.is_for_size()) {
    const BlockId rest = new_block(1 - 1 / count);
    end_with_test({Kind::if_equal, value, number(cases[0].value)}, cases[0].edge, edge_to(rest));
    block_ = rest;
    return search_cases(value, cases.subspan(1), otherwise,
                        least + (cases[0].value == least ? 1 : 0), most);
  }
  const size_t half = cases.size() / 2;
  const auto pivot = static_cast<unsigned>(cases[half].value);
  const BlockId lower = new_block(0.5F), upper = new_block(0.5F);
  end_with_test({Kind::if_carry, subtract(value, number(pivot), kOne).carry}, edge_to(upper),
                edge_to(lower));
  block_ = lower;
  search_cases(value, cases.first(half), otherwise, least, pivot - 1);
  block_ = upper;
  search_cases(value, cases.subspan(half), otherwise, pivot, most);
}

void Lowering::jump_by_table(Var value, std::span<const Case> cases, const Edge& otherwise,
                             unsigned most) {
  const uint64_t size = cases.back().value + 1;
  if (size <= most) {
    const BlockId inside = new_block(0.95F);
    end_with_test({Kind::if_carry, subtract(value, number(size), kOne).carry}, otherwise,
                  edge_to(inside));
    block_ = inside;
  }
  std::vector<Edge> edges;
  const auto position_of = [&](const Edge& edge) {
    auto same = std::ranges::find_if(edges, [&](const Edge& other) {
      return other.target == edge.target && other.arguments == edge.arguments;
    });
    if (same == edges.end()) same = edges.insert(same, edge);
    return static_cast<uint32_t>(same - edges.begin());
  };
  std::vector<uint32_t> table;
  for (const Case& each : cases) {
    while (table.size() < each.value) table.push_back(position_of(otherwise));
    table.push_back(position_of(each.edge));
  }
  graph_.blocks[block_].table = std::move(table);
  end_block({.kind = Kind::table, .in = {value}}, std::move(edges));
}

}  // namespace xcc::backend
