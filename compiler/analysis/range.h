// A set of integers, described by unsigned bounds, signed bounds and the bits known to be 0.
#pragma once

#include <cstdint>
#include <span>

#include "semantics/ir/ir.h"

namespace xcc {

// Holds any bound of either order, and sums of them.
using Wide = __int128;

struct Interval {
  Wide low = 0, high = -1;
  bool is_within(Wide least, Wide most) const { return low >= least && high <= most; }
  bool operator==(const Interval&) const = default;
};

// The default is the empty set: the code that has it never runs.
struct Range {
  unsigned width = 0;
  Interval as_unsigned, as_signed;
  uint64_t zeros = 0;

  static Range full(unsigned width);
  static Range exactly(unsigned width, uint64_t bits);
  // The numbers from `low` to `high`, wrapped to the width.
  static Range between(unsigned width, Wide low, Wide high);

  bool is_empty() const { return width == 0; }
  bool is_single() const { return as_unsigned.low == as_unsigned.high; }
  bool is_never_negative() const { return !is_empty() && as_signed.low >= 0; }
  bool fits_unsigned(unsigned bits) const { return !is_empty() && as_unsigned.high >> bits == 0; }
  bool fits_signed(unsigned bits) const;
  unsigned trailing_zeros() const;

  bool operator==(const Range&) const = default;
};

Range join(const Range& a, const Range& b);
Range meet(const Range& a, const Range& b);
// Lets each of the three descriptions sharpen the others.
Range tightened(Range range);

// What a pure operation can give.
Range evaluate(const ir::Inst& inst, std::span<const Range> operands);

// The comparison that gives the opposite answer on swapped operands.
ir::Op negated_comparison(ir::Op op);

// A comparison, seen from one of its operands.
struct Relation {
  ir::Op op;
  bool is_left;

  Relation negated() const;
};

// The members of `self` that have the relation with some member of `other`.
Range restrict(const Range& self, Relation relation, const Range& other);

}  // namespace xcc
