// The rewrites that bring each term to a normal form.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "verifier/terms/terms.h"

namespace xcc::verifier {

// A rewrite gives an equal term, or none if it does not apply.
struct Rule {
  std::string_view name;
  std::optional<Node::Kind> kind;  // of the nodes that it is for, unless it is for all
  Term (*rewrite)(Terms&, const Node&);
};

// The normaliser. The first rule that applies is used. The tests prove each with Z3.
std::span<const Rule> rules();

}  // namespace xcc::verifier
