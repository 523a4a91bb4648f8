// The counters of a loop: parameters of its header that move by the same constant on every trip.
#pragma once

#include <optional>
#include <vector>

#include "compiler/analysis/loops.h"
#include "compiler/analysis/uses.h"

namespace xcc {

struct Counter {
  ir::ValueId now, next;
  int64_t step = 0;
  size_t position = 0;  // among the parameters
};

std::vector<Counter> find_counters(const ir::Function& fn, const Loop& loop,
                                   ir::Op stepped_by = ir::Op::add);

// What the edges into the loop hand to the parameter of its header at this position.
std::vector<Incoming> starts_of(const ir::Function& fn, const Loop& loop, size_t position);

// The comparison of a counter with an unchanging bound, on which a loop's only latch branches,
// and which has no other use.
struct ExitTest {
  ir::ValueId comparison, bound;
  // The loop goes on while `tested op bound`, or `bound op tested` if the counter is not left.
  ir::ValueId tested;
  ir::Op op;
  bool is_left;
};

std::optional<ExitTest> find_exit_test(const ir::Function& fn, const ir::Cfg& cfg, const Uses& uses,
                                       const Loops& loops, LoopId loop, const Counter& counter);

}  // namespace xcc
