#include "verifier/programs/joins.h"

#include <algorithm>

namespace xcc::verifier {

using cpu::Op;

std::optional<uint32_t> Joins::from(uint32_t position) {
  if (const auto* known = found_.find(position)) return *known;
  found_[position] = std::nullopt;  // what a cycle finds
  const std::optional<uint32_t> join = find(position);
  return found_[position] = join;
}

std::optional<uint32_t> Joins::find(uint32_t position) {
  constexpr size_t kMostLabels = 12;
  for (; position < fn_.code.size(); ++position) {
    const mir::Inst& inst = fn_.code[position];
    if (inst.kind == mir::Inst::Kind::label || (inst.op == Op::jmp && inst.operand.label))
      return position_of_(inst.operand.label);
    const bool leaves = inst.op == Op::jsr || inst.op == Op::jmp || inst.op == Op::rts;
    if (inst.kind != mir::Inst::Kind::instruction || inst.is_volatile || leaves) break;
    if (inst.mode != cpu::Mode::relative) continue;
    // Follow both ways label by label, until one comes to where the other has been.
    std::array<std::optional<uint32_t>, 2> at{position_of_(inst.operand.label), from(position + 1)};
    std::array<std::vector<uint32_t>, 2> passed;
    for (size_t turn = 0; turn < 2 * kMostLabels; ++turn) {
      std::optional<uint32_t>& next = at[turn % 2];
      if (next && turn >= 2) next = from(*next + 1);
      if (!next) continue;
      if (std::ranges::count(passed[1 - turn % 2], *next) != 0) return next;
      passed[turn % 2].push_back(*next);
    }
    break;
  }
  return std::nullopt;
}

}  // namespace xcc::verifier
