// How often each block of a function is expected to run in one run of the program.
#pragma once

#include "compiler/analysis/frequency.h"
#include "compiler/passes/editing/growth.h"

namespace xcc {

class Heat {
 public:
  Heat(const ir::Function& fn, const ir::Cfg& cfg, PassContext& context)
      : frequencies_(fn, cfg, Loops(fn, cfg)), calls_(Growth::of(context).calls(fn.symbol).runs) {}

  double runs(ir::BlockId block) const { return calls_ * frequencies_.of(block); }

 private:
  Frequencies frequencies_;
  double calls_;
};

}  // namespace xcc
