// Emits operations on bytes and carries in their simplest form.
#pragma once

#include <map>
#include <tuple>
#include <vector>

#include "compiler/passes/editor.h"

namespace xcc::backend {

class ByteBuilder {
 public:
  using ValueId = ir::ValueId;

  explicit ByteBuilder(Editor& editor) : editor_(editor), fn_(editor.fn()) {}

  // Something simpler that equals the instruction, if there is any. It may emit.
  ValueId simplify(const ir::Inst& inst);
  // Reuses an equal instruction of the same block.
  ValueId make(ir::Inst inst);
  // The result's type follows from the operation and its operands.
  ValueId make(ir::Op op, std::vector<ValueId> operands);

  ValueId byte(uint64_t bits) { return fn_.constant(ir::kI8, bits); }
  ValueId flag(bool is_set) { return fn_.constant(ir::kI1, is_set ? 1 : 0); }
  ValueId bit_of(ValueId value, unsigned position);
  ValueId invert(ValueId bit) { return make(ir::Op::xor_, {bit, flag(true)}); }
  ValueId sign_fill(ValueId value) { return make(ir::Op::sext, {bit_of(value, 7)}); }

  // The bits of a byte or an i1 that can be 1, as far as a short look at its definition shows.
  unsigned possible_bits(ValueId value, unsigned depth = 0) const;

 private:
  bool is(ValueId value, uint64_t bits) const { return fn_.known(value) == bits; }
  bool is_filled_with(ValueId value, ValueId bit) const {
    return fn_[value].op == ir::Op::sext && fn_[value].operands[0] == bit;
  }
  // The i1 that a byte is the zero extension of, if any.
  ValueId widened_bit(ValueId value) const;
  ValueId join_shifts(ir::Op op, ValueId left, ValueId right);
  ValueId simplify_logic(const ir::Inst& inst);
  ValueId simplify_addition(const ir::Inst& inst);
  ValueId simplify_subtraction(const ir::Inst& inst);
  ValueId simplify_extract(const ir::Inst& inst);
  ValueId simplify_equality(const ir::Inst& inst);

  Editor& editor_;
  ir::Function& fn_;
  ir::BlockId block_;
  std::map<std::tuple<ir::Op, ir::Type, uint64_t, SymbolId, std::vector<ValueId>>, ValueId> made_;
};

}  // namespace xcc::backend
