// The numbers that an integer type or expression can be.
#pragma once

#include <algorithm>

#include "compiler/frontend/ast/ast.h"

namespace xcc::c {

// Holds every value of every integer type.
using Exact = __int128;

// Both ends are included.
struct Interval {
  Exact low = 0, high = 0;

  bool holds(Interval other) const { return low <= other.low && other.high <= high; }
  bool holds(Exact number) const { return holds({number, number}); }
  Interval operator|(Interval other) const {
    return {std::min(low, other.low), std::max(high, other.high)};
  }
};

Exact number_of(const Expr& constant);
Interval values_of(const Type& type);
// Just its value if it is a constant, and otherwise those of its type.
Interval values_of(const Expr& expr);

// The smallest of the dialect's types, unsigned if it can be. Null if none holds them all.
const Type* fixed_type_holding(Interval values);

// Whether fixed-width arithmetic can give something other than the exact result.
bool may_have_wrapped(const Expr& expr);

}  // namespace xcc::c
