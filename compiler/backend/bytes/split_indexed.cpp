// Splits a word's access through a pointer and an index into its bytes, where Y can reach them all.
//
//     %w = load i16 %p, %i      =>      %lo = load i8 %p, %i
//                                       %hi = load i8 %p, %i offset 1
//                                       %w  = concat i16 %lo, %hi
//
// Sound because an access is defined as that of its bytes, lowest first. Runs just before the
// split, which adds each offset to the index. The checker takes one hint for each access, so it
// could not follow both changes in one step.
#include "compiler/backend/bytes/split_indexed.h"

#include <algorithm>

#include "compiler/backend/bytes/passes.h"

namespace xcc::backend {

using namespace ir;

bool offset_fits_index(const Ranges& ranges, const Function& fn, ValueId access, BlockId block) {
  const Inst& inst = fn[access];
  const Range index = ranges.at(inst.index(), block);
  return !index.is_empty() &&
         index.as_unsigned.high + inst.imm + fn.access_type(inst).bytes() <= 0x100;
}

static bool is_indexed_word(const Function& fn, const Inst& inst) {
  if (!is_access(inst.op) || !inst.index() || is_constant(fn[inst.pointer()].op)) return false;
  const Type type = fn.access_type(inst);
  return type.width > 8 && !type.is_pointer;
}

static ValueId split(Editor& editor, ValueId id) {
  const Inst access = editor.fn()[id];
  const Type type = editor.fn().access_type(access);
  std::vector<ValueId> bytes;
  for (unsigned i = 0; i < type.bytes(); ++i) {
    Inst part = access;
    part.imm += i;
    if (access.op == Op::load) {
      part.type = kI8;
    } else {
      part.operands[0] = editor.emit(Op::extract, kI8, {access.operands[0]}, 8 * i);
    }
    bytes.push_back(editor.emit(std::move(part)));
  }
  if (access.op == Op::load) return editor.emit(Op::concat, type, std::move(bytes));
  editor.remove(id);
  return {};
}

PassResult split_indexed(const Function& fn, PassContext& context) {
  const auto is_candidate = [&](const Inst& inst) { return is_indexed_word(fn, inst); };
  if (std::ranges::none_of(fn.values, is_candidate)) return std::nullopt;
  Editor editor(fn, context);
  const Ranges ranges(fn, editor.cfg());
  editor.rewrite_all([&](ValueId id) {
    const bool fits = is_candidate(fn[id]) && offset_fits_index(ranges, fn, id, editor.block());
    return fits ? split(editor, id) : ValueId{};
  });
  return editor.finish();
}

}  // namespace xcc::backend
