// The basic blocks of a function's machine code.
#pragma once

#include <span>
#include <vector>

#include "semantics/mir/effects.h"

namespace xcc::mir {

inline constexpr int kBranchSize = 2, kJumpSize = 3;

// The labels of the function that an instruction can go to.
std::span<const LabelId> targets_of(const Inst& inst, const Function& fn);

constexpr bool is_local_jump(const Inst& inst) { return is(inst, Op::jmp) && inst.operand.label; }

// The first position from the given one that is not a label.
size_t skip_labels(const Function& fn, size_t position);

// A block starts at each label, and after each instruction that can go elsewhere.
struct FlowGraph {
  struct Block {
    size_t begin = 0, end = 0;  // positions in the code
    std::vector<size_t> successors;
    bool is_reached = false;
  };

  explicit FlowGraph(const Function& fn);

  // How many ways lead into each block, from any code and from the function's caller.
  std::vector<size_t> count_entries() const;

  std::vector<Block> blocks;
  IdVector<LabelId, size_t> block_of;
  std::vector<size_t> postorder;  // of the blocks that the entry reaches
};

}  // namespace xcc::mir
