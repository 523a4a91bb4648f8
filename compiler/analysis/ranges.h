// The range of each value of a function.
//
// It uses only what the checker can see again: definitions, the conditions of dominating branches,
// and the ranges of block parameters, which a pass hands over as invariants.
#pragma once

#include <vector>

#include "compiler/analysis/range.h"
#include "compiler/analysis/uses.h"

namespace xcc {

class Ranges {
 public:
  Ranges(const ir::Function& fn, const ir::Cfg& cfg);

  // Where the value is defined.
  const Range& of(ir::ValueId value) const { return ranges_[value]; }
  // In a block where the value is available; branches on the way there may have sharpened it.
  Range at(ir::ValueId value, ir::BlockId block) const;
  // Of any value that is available at the edge.
  Range on_edge(const Incoming& incoming) const;
  const std::vector<Incoming>& incoming(ir::ValueId parameter) const {
    return incoming_[parameter];
  }

  // The block parameters on whose ranges those of these values rest.
  std::vector<ir::ValueId> support(std::vector<ir::ValueId> values) const;

 private:
  // A relation that holds along one edge, and in all that `region` dominates if there is one.
  struct Constraint {
    ir::BlockId from;
    uint32_t edge;
    ir::BlockId region;
    Relation relation;
    ir::ValueId other;
  };
  enum class Phase : uint8_t { widen, give_up, sharpen };

  void find_constraints(ir::BlockId block);
  Range widened(ir::ValueId parameter, const Range& grown) const;
  Range of_parameter(ir::ValueId parameter, ir::BlockId block, Phase phase) const;
  bool sweep(Phase phase);

  const ir::Function& fn_;
  const ir::Cfg& cfg_;
  IdVector<ir::ValueId, std::vector<Incoming>> incoming_;
  IdVector<ir::ValueId, std::vector<Constraint>> constraints_;
  IdVector<ir::ValueId, Range> ranges_;
};

}  // namespace xcc
