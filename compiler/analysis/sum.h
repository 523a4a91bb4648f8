// A pointer or an integer, seen as a sum of scaled values and a constant.
#pragma once

#include <functional>
#include <vector>

#include "semantics/ir/ir.h"

namespace xcc {

struct Term {
  ir::ValueId value;
  uint64_t scale = 1;  // wraps at the sum's width
  bool operator==(const Term&) const = default;
};

struct Sum {
  // The pointer that the sum starts from, if it is one. The offset of an address is not part of
  // `constant`.
  ir::ValueId root;
  std::vector<Term> terms;
  uint64_t constant = 0;
};

// Looks through a few levels of additions, subtractions, and multiplications by constants.
// With `may_open`, only through the values that it accepts.
Sum sum_of(const ir::Function& fn, ir::ValueId value,
           const std::function<bool(ir::ValueId)>& may_open = {});

}  // namespace xcc
