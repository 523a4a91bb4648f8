// The range of each value of a function.
//
// It uses only what the checker can see again: definitions, the conditions of dominating branches,
// and the claims that a pass hands over as invariants.
#pragma once

#include <vector>

#include "compiler/analysis/range.h"
#include "compiler/analysis/uses.h"

namespace xcc {

class Ranges {
 public:
  // Given the symbols, it also learns from accesses to small objects, which must stay inside them.
  Ranges(const ir::Function& fn, const ir::Cfg& cfg, const SymbolTable* symbols = nullptr);

  // Where the value is defined.
  const Range& of(ir::ValueId value) const { return ranges_[value]; }
  // In a block where the value is available; branches on the way there may have sharpened it.
  Range at(ir::ValueId value, ir::BlockId block) const;
  // Of any value that is available at the edge.
  Range on_edge(const Incoming& incoming) const;
  const std::vector<Incoming>& incoming(ir::ValueId parameter) const {
    return incoming_[parameter];
  }

  struct Claim {
    ir::BlockId block;
    ir::ValueId value;
    Range range;
  };
  // The invariants on which the ranges of these values rest.
  std::vector<Claim> support(std::vector<ir::ValueId> values) const;

 private:
  // A relation that holds along one edge, and in all that `region` dominates if there is one.
  struct Constraint {
    ir::BlockId from;
    uint32_t edge;
    ir::BlockId region;
    Relation relation;
    ir::ValueId other;
  };
  // After `block`, scale * value lies within `offsets`, unless the product wraps.
  struct Bound {
    ir::BlockId block;
    int64_t scale;
    Interval offsets;
  };
  enum class Phase : uint8_t { widen, give_up, sharpen };

  void find_constraints(ir::BlockId block);
  void find_bounds(ir::BlockId block, const SymbolTable& symbols);
  static Range bounded(const Range& range, const Bound& bound);
  Range widened(ir::ValueId parameter, const Range& grown) const;
  Range of_parameter(ir::ValueId parameter, ir::BlockId block, Phase phase) const;
  void give_up_on_loops();
  bool sweep(Phase phase);

  const ir::Function& fn_;
  const ir::Cfg& cfg_;
  IdVector<ir::ValueId, std::vector<Incoming>> incoming_;
  IdVector<ir::ValueId, std::vector<Constraint>> constraints_;
  IdVector<ir::ValueId, std::vector<Bound>> bounds_;
  IdVector<ir::ValueId, Range> ranges_;
};

}  // namespace xcc
