// Terms as Z3's expressions.
#pragma once

#include <z3++.h>

#include "verifier/terms/terms.h"

namespace xcc::verifier {

// `done` holds the node's operands. An unknown becomes the constant that `imm` names.
z3::expr translate(z3::context& context, const Node& node, const IdVector<Term, z3::expr>& done);

}  // namespace xcc::verifier
