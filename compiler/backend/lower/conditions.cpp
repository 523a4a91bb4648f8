// An i1 is computed where it is used, straight into a flag or a branch. Only one that is dear to
// compute again is kept, as a byte that is 0 or 1.
#include <algorithm>

#include "compiler/analysis/operations.h"
#include "compiler/backend/lower/lowering.h"

namespace xcc::backend {

using ir::Op;

// A longer run of `and`, `or` and `xor` is cut by keeping a byte, which bounds the recursion here.
static constexpr unsigned kDeepestCondition = 16;

bool Lowering::is_lazy(ValueId bit) const {
  const ir::Inst& inst = fn_[bit];
  if (inst.op == Op::extract || is_equality(inst.op)) return true;
  const auto is_shallow = [&](const auto& self, ValueId id, unsigned depth) -> bool {
    if (fn_[id].type != ir::kI1 || !out_.bytes[id].empty()) return true;
    return depth < kDeepestCondition &&
           std::ranges::all_of(
               fn_[id].operands, [&](ValueId operand) { return self(self, operand, depth + 1); });
  };
  if (demands_[bit].leaves_block || !is_shallow(is_shallow, bit, 0)) return false;
  return !is_bitwise(inst.op) || demands_[bit].uses == 1 || fn_.known(inst.operands[1]);
}

// Whether it is an `and` or an `or` that is best tested one side at a time.
bool Lowering::is_junction(ValueId bit) const {
  const ir::Inst& inst = fn_[bit];
  if (!out_.bytes[bit].empty()) return false;
  if (inst.op == Op::xor_ && fn_.known(inst.operands[1]) == 1) return is_junction(inst.operands[0]);
  return inst.op == Op::and_ || inst.op == Op::or_;
}

Lowering::Test Lowering::test_of(ValueId bit) {
  if (fn_.known(bit) || !out_.bytes[bit].empty() || is_junction(bit)) {
    return {Kind::if_equal, byte_of(bit), kZero, true};
  }
  return compute_test(bit);
}

Lowering::Test Lowering::compute_test(ValueId bit) {
  const ir::Inst& inst = fn_[bit];
  if (inst.op == Op::extract)
    return test_bit(bytes_of(inst.operands[0])[inst.imm / 8], inst.imm % 8);
  if (inst.op == Op::adc_carry || inst.op == Op::sbc_carry) {
    return {Kind::if_carry, with_carry(inst).carry};
  }
  if (inst.op == Op::xor_ && fn_.known(inst.operands[1]) == 1) {
    Test test = test_of(inst.operands[0]);
    test.is_inverted = !test.is_inverted;
    return test;
  }
  Var left = byte_of(inst.operands[0]), right = byte_of(inst.operands[1]);
  if (inst.op == Op::sbc_less) {
    const Var carry = carry_of(inst.operands[2]);
    return {Kind::if_negative,
            compute({.kind = Kind::signed_less, .in = {left, right}, .carry_in = carry})};
  }
  if (graph_.is_constant(left)) std::swap(left, right);
  return {Kind::if_equal, left, right, inst.op != Op::eq};
}

// A shift that is made anyway gives the bit for nothing.
Lowering::Test Lowering::test_bit(Var byte, unsigned position) {
  if (position != 0 && position != 7) {
    return {Kind::if_equal, logic(mir::Op::and_, byte, number(1U << position)), kZero, true};
  }
  const mir::Op op = position == 0 ? mir::Op::ror : mir::Op::rol;
  if (const auto found = shifted_out_.find({op, byte}); found != shifted_out_.end()) {
    return {Kind::if_carry, found->second};
  }
  if (position == 7) return {Kind::if_negative, byte};
  return {Kind::if_carry, shift(op, byte, {}).carry};
}

// The same one each time, or a sum and its carry would be two additions.
Var Lowering::carry_of(ValueId bit) {
  if (const auto known = fn_.known(bit)) return number(*known);
  if (const auto found = carries_.find(bit); found != carries_.end()) return found->second;
  const Var carry = carry_of(test_of(bit));
  return carries_[bit] = carry;
}

Var Lowering::carry_of(const Test& test) {
  if (test.kind == Kind::if_equal) {
    const Var difference =
        test.right == kZero ? test.left : logic(mir::Op::eor, test.left, test.right);
    return (test.is_inverted ? subtract(difference, kOne, kOne) : subtract(kZero, difference, kOne))
        .carry;
  }
  const Var carry =
      test.kind == Kind::if_carry ? test.left : shift(mir::Op::rol, test.left, {}).carry;
  if (!test.is_inverted) return carry;
  return carry_of({Kind::if_equal, shift(mir::Op::rol, kZero, carry).result, kZero});
}

Var Lowering::byte_from_bit(ValueId bit) {
  const ir::Inst& inst = fn_[bit];
  if (is_junction(bit)) return choose(bit, {kOne}, {kZero})[0];
  if (inst.op == Op::extract && inst.imm == 0) {
    return logic(mir::Op::and_, byte_of(inst.operands[0]), kOne);
  }
  Test test = compute_test(bit);
  const bool flips = test.is_inverted != (test.kind == Kind::if_equal);
  test.is_inverted = test.kind == Kind::if_equal;
  const Var byte = shift(mir::Op::rol, kZero, carry_of(test)).result;
  return flips ? logic(mir::Op::eor, byte, kOne) : byte;
}

void Lowering::branch_on(ValueId bit, const Edge& if_true, const Edge& if_false) {
  if (!is_junction(bit)) return end_with_test(test_of(bit), if_true, if_false);
  const ir::Inst& inst = fn_[bit];
  if (inst.op == Op::xor_) return branch_on(inst.operands[0], if_false, if_true);
  // The low bytes of two words are seldom equal.
  const BlockId second = new_block(fn_[inst.operands[0]].op == Op::eq ? 0.15F : 0.7F);
  if (inst.op == Op::and_) {
    branch_on(inst.operands[0], edge_to(second), if_false);
  } else {
    branch_on(inst.operands[0], if_true, edge_to(second));
  }
  block_ = second;
  branch_on(inst.operands[1], if_true, if_false);
}

void Lowering::end_with_test(const Test& test, Edge if_true, Edge if_false) {
  if (test.is_inverted) std::swap(if_true, if_false);
  Node node{.kind = test.kind};
  if (test.kind == Kind::if_carry) {
    node.carry_in = test.left;
  } else {
    node.in = {test.left, test.right};
  }
  end_block(node, {std::move(if_true), std::move(if_false)});
}

Bytes Lowering::choose(ValueId bit, Bytes if_true, Bytes if_false) {
  const BlockId join = new_block(1);
  const float half = graph_.blocks[join].frequency / 2;
  graph_.blocks[join].parameters = new_bytes(if_true.size());
  branch_on(bit, {join, std::move(if_true), half}, {join, std::move(if_false), half});
  block_ = join;
  return graph_.blocks[join].parameters;
}

// The bytes of one word share one branch. Gives how many instructions that took.
size_t Lowering::lower_selects(std::span<const ValueId> insts) {
  const ValueId condition = fn_[insts[0]].operands[0];
  std::vector<ValueId> selects;
  Bytes if_true, if_false;
  size_t count = 0;
  for (; count < insts.size(); ++count) {
    const ir::Inst& inst = fn_[insts[count]];
    if (demands_[insts[count]].uses == 0 && ir::is_pure(inst.op)) continue;
    if (inst.op != Op::select || inst.operands[0] != condition ||
        std::ranges::find_first_of(inst.operands, selects) != inst.operands.end()) {
      break;
    }
    selects.push_back(insts[count]);
    if_true.push_back(byte_of(inst.operands[1]));
    if_false.push_back(byte_of(inst.operands[2]));
  }
  const Bytes chosen = choose(condition, std::move(if_true), std::move(if_false));
  for (size_t i = 0; i < selects.size(); ++i) out_.bytes[selects[i]] = {chosen[i]};
  return count;
}

}  // namespace xcc::backend
