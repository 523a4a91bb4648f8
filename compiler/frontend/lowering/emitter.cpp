#include "compiler/frontend/lowering/emitter.h"

#include "semantics/domain/bits.h"

namespace xcc::c {

using ir::Op;
using Kind = ir::Terminator::Kind;

ValueId Emitter::emit(ir::Inst inst) {
  inst.line = line;
  return fn_.append(block, std::move(inst));
}

ValueId Emitter::binary(Op op, ValueId left, ValueId right) {
  return emit({op, ir::is_comparison(op) ? ir::kI1 : type_of(left), {left, right}});
}

ValueId Emitter::with_constant(Op op, ValueId left, uint64_t right) {
  const ir::Type type = type_of(left);
  const uint64_t identity = op == Op::and_ ? low_mask(type.width) : 0;
  if (!ir::is_comparison(op) && right == identity) return left;
  return binary(op, left, constant(type, right));
}

ValueId Emitter::advance(ValueId pointer, uint64_t distance) {
  const ir::Inst base = fn_[pointer];
  if (base.op == Op::address) return fn_.address(base.symbol, base.imm + distance);
  if (base.op == Op::constant) return constant(ir::kPtr, base.imm + distance);
  return distance == 0 ? pointer : binary(Op::ptr_add, pointer, constant(ir::kI16, distance));
}

ValueId Emitter::coerce(ValueId value, ir::Type type, bool is_signed) {
  const ir::Type from = type_of(value);
  if (from == type) return value;
  if (const auto bits = fn_.known(value)) {
    return constant(type, is_signed ? as_signed(*bits, from.width) : *bits);
  }
  if (from.is_pointer) return coerce(emit({Op::to_int, ir::kI16, {value}}), type);
  if (type.is_pointer) return emit({Op::to_ptr, type, {coerce(value, ir::kI16, is_signed)}});
  return emit({from.width > type.width ? Op::extract
               : is_signed             ? Op::sext
                                       : Op::zext,
               type,
               {value}});
}

void Emitter::terminate(ir::Terminator terminator) {
  terminator.line = line;
  fn_[block].terminator = std::move(terminator);
  block = new_block();
}

void Emitter::jump(BlockId target, std::vector<ValueId> arguments) {
  terminate({.kind = Kind::jump, .edges = {{target, std::move(arguments)}}});
}

void Emitter::branch(ValueId condition, BlockId yes, BlockId no) {
  if (const auto bit = fn_.known(condition)) return jump(*bit != 0 ? yes : no);
  terminate({Kind::branch, condition, {{yes}, {no}}});
}

void Emitter::fall_into(BlockId target) {
  jump(target);
  block = target;
}

}  // namespace xcc::c
