// The table of idioms.
#pragma once

#include "compiler/peep/cc65/snippet.h"
#include "compiler/peep/passes/passes.h"

namespace xcc::peep {

// The variable `k` is an immediate, `t` and `u` are temporaries, and `l` is a label. A gap stands
// for a few instructions that leave X, Y and the C stack alone.
struct Rule {
  Idiom idiom;
  std::vector<Item> from, to;
  std::vector<mir::Location> dead;  // what the two sides may leave different
  std::optional<int32_t> y;         // what Y must hold at the start
};

// The better of two that start alike comes first.
const std::vector<Rule>& rules();

}  // namespace xcc::peep
