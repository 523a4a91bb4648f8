// Orders of directed graphs.
#pragma once

#include <cstddef>
#include <vector>

namespace xcc::verifier {

using Graph = std::vector<std::vector<size_t>>;  // each node's successors

Graph reversed(const Graph& graph);

// The strongly connected components, each after those that it leads to.
std::vector<std::vector<size_t>> components(const Graph& graph);

}  // namespace xcc::verifier
