// The values that each block, or one that it reaches, may still use.
#pragma once

#include <vector>

#include "semantics/ir/cfg.h"

namespace xcc {

// Lists are sorted by id, and hold no constants.
class Liveness {
 public:
  Liveness(const ir::Function& fn, const ir::Cfg& cfg);

  // Values from other blocks; the block's own parameters are not listed.
  const std::vector<ir::ValueId>& live_in(ir::BlockId block) const { return in_[block]; }
  // What is live into a successor. An edge's arguments count as used by the terminator.
  const std::vector<ir::ValueId>& live_out(ir::BlockId block) const { return out_[block]; }
  bool is_live_in(ir::ValueId value, ir::BlockId block) const;

 private:
  IdVector<ir::BlockId, std::vector<ir::ValueId>> in_, out_;
};

}  // namespace xcc
