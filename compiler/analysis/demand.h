// How many low bits of each integer the program can observe, in whole bytes.
#pragma once

#include "semantics/ir/cfg.h"

namespace xcc {

// Whether the low bits of the result depend only on the same low bits of the operands.
constexpr bool keeps_low_bits(ir::Op op) {
  using enum ir::Op;
  return op == add || op == sub || op == mul || op == and_ || op == or_ || op == xor_;
}

constexpr unsigned whole_bytes(unsigned bits) { return bits <= 8 ? 8 : (bits + 7) / 8 * 8; }

// How many low bits of an operand decide the `demanded` low bits of the instruction's result.
unsigned operand_demand(const ir::Function& fn, const ir::Inst& inst, unsigned demanded,
                        size_t position);

// At least 8, and at most the value's width.
IdVector<ir::ValueId, unsigned> demanded_widths(const ir::Function& fn, const ir::Cfg& cfg);

}  // namespace xcc
