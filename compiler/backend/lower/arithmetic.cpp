// Multiplication, division and shifts by a variable go to the narrowest routine that will do.
#include <algorithm>

#include "compiler/backend/lower/lowering.h"
#include "semantics/ir/meaning.h"

namespace xcc::backend {

using ir::Op;

// Without the high bytes that are zero.
size_t Lowering::unsigned_size(const Bytes& bytes) const {
  size_t size = bytes.size();
  while (size > 1 && bytes[size - 1] == kZero) --size;
  return size;
}

// Without the high bytes that only repeat the sign.
size_t Lowering::signed_size(const Bytes& bytes) const {
  const auto extends = [&](Var high, Var low) {
    if (is_number(low)) return high == (low.index < 0x80 ? kZero : number(0xFF));
    const Var source = graph_.vars[high].sign_of;
    return source && (source == low || high == low);
  };
  size_t size = bytes.size();
  while (size > 1 && extends(bytes[size - 1], bytes[size - 2])) --size;
  return size;
}

Bytes Lowering::extended(Bytes bytes, size_t size, bool is_signed) {
  bytes.resize(size, is_signed && size > bytes.size() ? sign_fill(bytes.back()) : kZero);
  return bytes;
}

// A constant that is shifted by a variable is looked up.
Bytes Lowering::shift_by_table(const ir::Inst& inst) {
  Integers integers;
  const ir::Meaning meaning(integers);
  const Var count = byte_of(inst.operands[1]);
  Bytes result;
  for (unsigned byte = 0; byte < inst.type.bytes(); ++byte) {
    std::vector<uint8_t> table;
    for (unsigned i = 0; i < inst.type.width; ++i) {
      const std::array operands{Bits{fn_[inst.operands[0]].imm, inst.type.width}, Bits{i, 8}};
      const Bits shifted = meaning.evaluate(inst, operands, [](SymbolId) { return Bits{}; });
      table.push_back(static_cast<uint8_t>(shifted.value >> 8 * byte));
    }
    if (std::ranges::count(table, table[0]) == std::ssize(table)) {
      result.push_back(number(table[0]));
      continue;
    }
    Place place = place_at(linkage_.table(table), 0);
    place.index = count;
    result.push_back(load(place));
  }
  return result;
}

Bytes Lowering::lower_arithmetic(ValueId id) {
  const ir::Inst& inst = fn_[id];
  const bool is_shift = ir::is_shift(inst.op);
  const ir::BlockId block = cfg_.block_of(id);
  const bool is_hot = linkage_.is_hot(fn_.symbol, frequencies_.of(block));
  if (is_shift && fn_.known(inst.operands[0]) && inst.type.width <= (is_hot ? 32 : 16))
    return shift_by_table(inst);

  const Bytes left = bytes_of(inst.operands[0]), right = bytes_of(inst.operands[1]);
  const auto size = static_cast<unsigned>(left.size()), wanted = demands_[id].bytes;
  const auto sized = [&](Op op, bool is_signed, size_t limit) {
    const auto measure = [&](const Bytes& bytes) {
      return static_cast<unsigned>(
          std::min(is_signed ? signed_size(bytes) : unsigned_size(bytes), limit));
    };
    return Arithmetic{op, measure(left), is_shift ? 1 : measure(right), wanted, is_signed};
  };
  Arithmetic job{inst.op, size, is_shift ? 1 : size, wanted, inst.op != Op::shl};
  const bool is_positive = left.back() == kZero && (is_shift || right.back() == kZero);
  if (inst.op == Op::mul) {
    const Arithmetic plain = sized(Op::mul, false, wanted), by_sign = sized(Op::mul, true, wanted);
    job = by_sign.left + by_sign.right < plain.left + plain.right ? by_sign : plain;
  } else if (inst.op == Op::shl) {
    job.left = wanted;
  } else if (is_positive || inst.op == Op::udiv || inst.op == Op::urem || inst.op == Op::lshr) {
    const bool is_remainder = inst.op == Op::urem || inst.op == Op::srem;
    job = sized(is_shift ? Op::lshr : is_remainder ? Op::urem : Op::udiv, false, size);
    job.result = std::min({wanted, job.left, is_remainder ? job.right : size});
  }

  if (is_hot) job.form = Arithmetic::Form::fast;
  if (linkage_.is_for_size()) job.form = Arithmetic::Form::small;
  out_.wanted_bytes[id] = wanted;
  return extended(call_routine(job, left, right, block), size, false);
}

// A quotient and a remainder in one block share their call.
Bytes Lowering::call_routine(const Arithmetic& job, const Bytes& left, const Bytes& right,
                             ir::BlockId block) {
  const RoutineCall routine = linkage_.runtime().add(job);
  mir::Contract contract = linkage_.program().functions.at(routine.routine).contract;
  contract.inputs = routine.left;
  contract.inputs.insert(contract.inputs.end(), routine.right.begin(), routine.right.end());
  Bytes arguments = extended(left, routine.left.size(), job.is_signed);
  for (const Var byte : extended(right, routine.right.size(), job.is_signed)) {
    arguments.push_back(byte);
  }
  Bytes& outputs = routine_outputs_[{block, routine.routine, arguments}];
  if (outputs.empty() || !ir::is_division(job.op))
    outputs = call(routine.routine, contract, arguments, false);
  const auto first =
      std::ranges::find(contract.outputs, routine.result[0]) - contract.outputs.begin();
  return {outputs.begin() + first, outputs.begin() + first + std::ssize(routine.result)};
}

}  // namespace xcc::backend
