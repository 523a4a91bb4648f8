// A value, seen as a function of one earlier value.
#pragma once

#include <map>
#include <vector>

#include "compiler/analysis/uses.h"
#include "semantics/domain/bits.h"

namespace xcc {

struct Cone {
  ir::ValueId input;
  std::vector<ir::ValueId> steps;  // each after its operands; the last is the value itself
  // What the steps take. One that has other users counts in part.
  double cycles = 0;
};

// The parameter of a join counts as a `select` if both ways to it only compute.
class Cones {
 public:
  Cones(const ir::Function& fn, const ir::Cfg& cfg, const Uses& uses);

  // The nearest input comes first. Only the last step can be a pointer: a constant plus a number.
  std::vector<Cone> of(ir::ValueId value) const;
  // For an address, this is the offset in its object.
  uint64_t evaluate(const Cone& cone, uint64_t input) const;
  // Whether f(a ^ b) = f(a) ^ f(b) ^ f(0) for all a and b.
  bool is_linear(const Cone& cone) const;

  // Null for a value that is not computed from its operands alone.
  const ir::Inst* definition(ir::ValueId value) const;

 private:
  void find_selects(ir::BlockId join, const IdVector<ir::ValueId, std::vector<Incoming>>& incoming);
  bool is_step(ir::ValueId value, bool is_last) const;

  const ir::Function& fn_;
  const ir::Cfg& cfg_;
  const Uses& uses_;
  std::map<ir::ValueId, ir::Inst> selects_;
  IdVector<ir::ValueId, uint32_t> positions_;
  mutable IdVector<ir::ValueId, Bits> results_;  // of the last evaluation
};

}  // namespace xcc
