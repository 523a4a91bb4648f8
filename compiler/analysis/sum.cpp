#include "compiler/analysis/sum.h"

#include <algorithm>

#include "semantics/domain/bits.h"

namespace xcc {

using namespace ir;

static constexpr unsigned kMostSteps = 24;

Sum sum_of(const Function& fn, ValueId value, const std::function<bool(ValueId)>& may_open) {
  const uint64_t mask = low_mask(fn[value].type.width);
  Sum sum;
  std::vector<Term> work{{value}};
  for (unsigned steps = 0; !work.empty(); ++steps) {
    const auto [id, scale] = work.back();
    work.pop_back();
    const Inst& inst = fn[id];
    const Op op = steps < kMostSteps && (!may_open || may_open(id)) ? inst.op : Op::parameter;
    const auto factor = op == Op::mul || op == Op::shl ? fn.known(inst.operands[1]) : std::nullopt;
    if (op == Op::add || op == Op::sub || op == Op::ptr_add) {
      work.push_back({inst.operands[1], op == Op::sub ? -scale : scale});
      work.push_back({inst.operands[0], scale});
    } else if (factor && (op == Op::mul || *factor < inst.type.width)) {
      work.push_back({inst.operands[0], op == Op::mul ? scale * *factor : scale << *factor});
    } else if (inst.type.is_pointer) {
      sum.root = id;
    } else if (inst.op == Op::constant) {
      sum.constant = (sum.constant + scale * inst.imm) & mask;
    } else {
      auto term = std::ranges::find(sum.terms, id, &Term::value);
      if (term == sum.terms.end()) term = sum.terms.insert(term, {id, 0});
      term->scale = (term->scale + scale) & mask;
    }
  }
  std::erase_if(sum.terms, [](const Term& term) { return term.scale == 0; });
  return sum;
}

}  // namespace xcc
