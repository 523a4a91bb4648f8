// Appends IR to a function. It knows nothing of C.
#pragma once

#include "semantics/ir/ir.h"

namespace xcc::c {

using ir::BlockId;
using ir::ValueId;

class Emitter {
 public:
  explicit Emitter(ir::Function& fn) : fn_(fn) {}

  ir::Function& fn() const { return fn_; }
  ir::Type type_of(ValueId value) const { return fn_[value].type; }

  ValueId emit(ir::Inst inst);
  ValueId constant(ir::Type type, uint64_t bits) { return fn_.constant(type, bits); }
  ValueId binary(ir::Op op, ValueId left, ValueId right);
  // With a constant on the right. Nothing is emitted where that changes nothing.
  ValueId with_constant(ir::Op op, ValueId left, uint64_t right);
  ValueId advance(ValueId pointer, uint64_t distance);
  // Between any integers and pointers.
  ValueId coerce(ValueId value, ir::Type type, bool is_signed = false);

  BlockId new_block() { return fn_.blocks.add({}); }
  // After this, code goes to a block that nothing reaches.
  void terminate(ir::Terminator terminator);
  void jump(BlockId target, std::vector<ValueId> arguments = {});
  void branch(ValueId condition, BlockId yes, BlockId no);
  // Runs on into another block.
  void fall_into(BlockId target);

  BlockId block = ir::kEntry;
  SourceLine line;

 private:
  ir::Function& fn_;
};

}  // namespace xcc::c
