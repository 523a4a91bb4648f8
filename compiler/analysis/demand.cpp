#include "compiler/analysis/demand.h"

#include <algorithm>
#include <bit>

#include "compiler/analysis/operations.h"
#include "compiler/analysis/uses.h"

namespace xcc {

using namespace ir;

unsigned operand_demand(const Function& fn, const Inst& inst, unsigned demanded, size_t position) {
  const unsigned width = fn[inst.operands[position]].type.width;
  const auto constant = fn.known(inst.operands.back());
  unsigned needed = width;
  if (inst.op == Op::and_ && constant) {
    needed = std::min<unsigned>(demanded, std::bit_width(*constant));
  } else if (keeps_low_bits(inst.op) || is_extension(inst.op)) {
    needed = demanded;
  } else if (inst.op == Op::extract) {
    needed = inst.imm + demanded;
  } else if (is_shift(inst.op) && position == 0 && constant && *constant < width) {
    needed = inst.op == Op::shl ? demanded : demanded + *constant;
  }
  return std::min(whole_bytes(needed), width);
}

IdVector<ValueId, unsigned> demanded_widths(const Function& fn, const Cfg& cfg) {
  const auto incoming = incoming_values(fn, cfg);
  IdVector<ValueId, unsigned> demanded(fn.values.size(), 8);
  std::vector<ValueId> work;
  const auto demand = [&](ValueId id, unsigned width) {
    if (width <= demanded[id]) return;
    demanded[id] = width;
    work.push_back(id);
  };
  for (const BlockId block : cfg.order()) {
    work.insert(work.end(), fn[block].insts.begin(), fn[block].insts.end());
    if (const ValueId tested = fn[block].terminator.value) demand(tested, fn[tested].type.width);
  }
  while (!work.empty()) {
    const ValueId id = work.back();
    work.pop_back();
    for (const Incoming& source : incoming[id]) demand(source.value, demanded[id]);
    for (size_t i = 0; i < fn[id].operands.size(); ++i)
      demand(fn[id].operands[i], operand_demand(fn, fn[id], demanded[id], i));
  }
  return demanded;
}

}  // namespace xcc
