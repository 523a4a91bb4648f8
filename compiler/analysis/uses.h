// Where each value is used.
#pragma once

#include <span>
#include <vector>

#include "semantics/ir/cfg.h"

namespace xcc {

struct Use {
  ir::BlockId block;
  // An instruction; the parameter that an edge hands the value to; or none, if the block's
  // terminator tests or returns it.
  ir::ValueId user;
};

// A snapshot. Each value's uses are in reverse postorder, one for each operand.
class Uses {
 public:
  Uses(const ir::Function& fn, const ir::Cfg& cfg);

  // Empty for a value that was added later.
  std::span<const Use> of(ir::ValueId value) const {
    if (value.index + size_t{1} >= starts_.size()) return {};
    return {uses_.data() + starts_[value.index], uses_.data() + starts_[value.index + 1]};
  }
  size_t count(ir::ValueId value) const { return of(value).size(); }

 private:
  std::vector<uint32_t> starts_;
  std::vector<Use> uses_;
};

// A value that an edge hands to a parameter.
struct Incoming {
  ir::BlockId from;
  uint32_t edge;
  ir::ValueId value;
};

// For each parameter of a block, what its edges hand to it.
IdVector<ir::ValueId, std::vector<Incoming>> incoming_values(const ir::Function& fn,
                                                             const ir::Cfg& cfg);

}  // namespace xcc
