#include "compiler/equivalence/running/inputs.h"

#include <algorithm>

#include "semantics/domain/bits.h"

namespace xcc::equivalence {

Inputs::Inputs(const Rivals& rivals, unsigned seed)
    : random_(seed), constants_{0}, tenths_small_(9 - seed % 4 * 2) {
  for (const ir::Function& fn : rivals.versions) {
    for (const ir::Inst& inst : fn.values) {
      if (inst.op == ir::Op::constant) constants_.push_back(inst.imm);
    }
    for (const ir::Block& block : fn.blocks)
      std::ranges::copy(block.terminator.cases, std::back_inserter(constants_));
  }
}

uint64_t Inputs::draw(ir::Type type) {
  constexpr uint64_t kFirstPointer = 0x1000, kPointers = 0x6000, kSmall = 10;
  if (!random_) return 0;
  auto& random = *random_;
  if (type.is_pointer) return kFirstPointer + random() % kPointers;
  if (random() % 10 < tenths_small_) return random() % kSmall;
  if (random() % 2 == 0) return random();
  const uint64_t constant = constants_[random() % constants_.size()];
  return constant + random() % 3 - 1;
}

uint64_t Inputs::get(Input input, ir::Type type) {
  if (input.kind != Input::Kind::memory)
    return values.emplace(input, draw(type) & low_mask(type.width)).first->second &
           low_mask(type.width);
  const uint64_t drawn = draw(type);
  uint64_t value = 0;
  for (unsigned byte = 0; byte < type.bytes(); ++byte, ++input.number)
    value |= (values.emplace(input, drawn >> 8 * byte & 0xFF).first->second & 0xFF) << 8 * byte;
  return value;
}

}  // namespace xcc::equivalence
