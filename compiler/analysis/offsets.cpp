#include "compiler/analysis/offsets.h"

#include <algorithm>
#include <numeric>

#include "semantics/domain/bits.h"

namespace xcc {

using namespace ir;

unsigned Offset::step() const {
  int common = 0;
  for (const Part& part : parts) common = std::gcd(common, part.scale);
  return common;
}

std::vector<Term> Offset::terms(unsigned divisor) const {
  std::vector<Term> divided;
  divided.reserve(parts.size());
  for (const Part& part : parts)
    divided.push_back({part.value, static_cast<uint16_t>(part.scale / static_cast<int>(divisor))});
  return divided;
}

Offset offset_of(const Function& fn, ValueId pointer, uint64_t further) {
  const auto has_limit = [&](ValueId id) {
    return fn[id].op == Op::mul && fn[id].imm != 0 && fn.known(fn[id].operands[1]);
  };
  const Sum sum = sum_of(fn, pointer, [&](ValueId id) { return !has_limit(id); });
  const uint64_t own = fn[sum.root].op == Op::address ? fn[sum.root].imm : 0;
  Offset offset{sum.root, static_cast<int>(as_signed(own + sum.constant + further, 16))};
  for (auto [value, scale] : sum.terms) {
    const Inst& term = fn[value];
    const unsigned limit = has_limit(value) ? term.imm : 0;
    if (limit != 0) {
      scale *= fn[term.operands[1]].imm;
      value = term.operands[0];
    }
    offset.parts.push_back({value, static_cast<int>(as_signed(scale, 16)), limit});
  }
  return offset;
}

Spacing join(Spacing a, Spacing b) {
  const uint64_t apart = static_cast<uint64_t>(std::max(a.start, b.start)) -
                         static_cast<uint64_t>(std::min(a.start, b.start));
  return {a.start, std::gcd(std::gcd(a.step, b.step), apart)};
}

Spacing advanced(Spacing root, const Offset& offset) {
  return {root.start + offset.start, std::gcd(root.step, offset.step())};
}

Range Bounds::of(ValueId value, BlockId block, Need need) {
  const Inst& inst = fn_[value];
  if (inst.op == Op::constant) return Range::exactly(inst.type.width, inst.imm);
  if (!ranges_) ranges_.emplace(fn_, cfg_.emplace(fn_), &symbols_);
  constexpr uint32_t kAnyEdge = UINT32_MAX;
  return need == Need::at_end ? ranges_->on_edge({block, kAnyEdge, value})
                              : ranges_->at(value, block);
}

Interval Bounds::of(const Offset& offset, BlockId block, Need need) {
  Interval total{offset.start, offset.start};
  for (const auto& [value, scale, limit] : offset.parts) {
    const Inst& inst = fn_[value];
    const bool is_byte = inst.op == Op::zext && fn_[inst.operands[0]].type == kI8;
    const Range range =
        is_byte && need == Need::rough ? Range::between(16, 0, 255) : of(value, block, need);
    Interval own = (range.is_empty() ? Range::full(16) : range).as_signed;
    if (limit != 0) own = {std::max(own.low, -Wide{limit}), std::min(own.high, Wide{limit})};
    total.low += std::min(own.low * scale, own.high * scale);
    total.high += std::max(own.low * scale, own.high * scale);
  }
  return total;
}

}  // namespace xcc
