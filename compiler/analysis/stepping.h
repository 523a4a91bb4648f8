// What steps along with a loop: its variables, the accesses that walk memory by them, and its test.
#pragma once

#include <map>
#include <optional>
#include <set>

#include "compiler/analysis/frequency.h"
#include "compiler/analysis/sum.h"
#include "compiler/analysis/uses.h"

namespace xcc {

struct Stepping {
  struct Walk {
    Sum address;      // with the access's own offset
    unsigned stride;  // in bytes for each trip; a power of two
    unsigned field;   // the offset within one stride
  };
  // The loop goes on while `left op right`, and each trip brings the two `step` closer.
  struct Bound {
    ir::Op op;
    ir::ValueId left, right;
    unsigned step;  // a power of two
  };

  std::map<ir::ValueId, int> steps;  // the parameters that the walks and the bound rest on
  std::set<ir::ValueId> derived;     // those, and the sums and the test that are made of them
  std::map<ir::ValueId, Walk> walks;
  std::set<unsigned> strides;
  std::optional<Bound> bound;
};

struct FunctionFacts {
  const ir::Function& fn;
  const ir::Cfg& cfg;
  const Loops& loops;
  const Uses& uses;
  const Frequencies& frequencies;
};

// Nothing unless the loop would be faster with a byte that counts within a page.
std::optional<Stepping> find_stepping(const FunctionFacts& facts, LoopId loop);

}  // namespace xcc
