// Copies blocks, and mends the SSA form once the pass has led edges to the copies.
#pragma once

#include <map>
#include <vector>

#include "compiler/analysis/loops.h"
#include "compiler/passes/editing/ssa.h"
#include "compiler/passes/editor.h"

namespace xcc {

// The size of the block in 6502 instructions; none if it holds assembly, which is never copied.
std::optional<unsigned> cost_of_copy(const ir::Function& fn, ir::BlockId block);

class Duplicator {
 public:
  explicit Duplicator(Editor& editor) : editor_(editor) {}

  // A copy of a block of the source. Its edges lead where the source's do, and none leads to it.
  ir::BlockId copy(ir::BlockId block);
  // A copy of each block of a loop, with the back edges leading to `next`.
  std::map<ir::BlockId, ir::BlockId> copy_trip(const Loop& loop, ir::BlockId next);
  // Leads the edges that enter loops from outside to the given copies of their headers.
  void redirect_entries(const Loops& loops, const std::map<ir::BlockId, ir::BlockId>& copies);
  PassResult finish();

 private:
  struct Variable {
    BlockValues definitions;
    std::vector<ir::BlockId> readers;
  };

  Editor& editor_;
  // For each value of the source that was copied, the original and its copies.
  std::map<ir::ValueId, Variable> variables_;
};

}  // namespace xcc
