// Computes the address of a row on both sides of a test of whether its number, an `int` of unknown
// range, is one of the array's.
//
//     p = screen + 40 * y;     =>     if (y < 24u) p = screen + 40 * y; else p = screen + 40 * y;
//
// Sound because both sides compute what the source did. Runs before tabulate, which then finds a
// byte on the first side.
#include <algorithm>
#include <ranges>

#include "compiler/analysis/operations.h"
#include "compiler/analysis/ranges.h"
#include "compiler/passes/arithmetic/passes.h"
#include "compiler/passes/editing/heat.h"

namespace xcc {

using namespace ir;

static constexpr unsigned kCheapestProduct =
    40;  // in cycles; a cheaper one does not repay the test

// How many rows the array has, if this is an `int` times the length of one, and leads to an access.
static std::optional<unsigned> rows_indexed_by(const Function& fn, const Uses& uses,
                                               const SymbolTable& symbols, ValueId product) {
  const Inst& inst = fn[product];
  if ((inst.op != Op::mul && inst.op != Op::shl) || inst.type != kI16) return std::nullopt;
  const uint64_t factor = fn.known(inst.operands[1]).value_or(0);
  const uint64_t length = inst.op == Op::mul ? factor : uint64_t{1} << factor % 16;
  if (estimated_cycles(fn, inst) < kCheapestProduct || factor == 0) return std::nullopt;
  for (ValueId sum = product; uses.count(sum) != 0 && uses.of(sum)[0].user;) {
    sum = uses.of(sum)[0].user;
    if (fn[sum].op == Op::add) continue;
    if (fn[sum].op != Op::ptr_add || fn[fn[sum].operands[0]].op != Op::address) break;
    const uint64_t rows = (symbols[fn[fn[sum].operands[0]].symbol].size + length - 1) / length;
    if (rows > 1 && rows <= kByteValues) return rows;
    break;
  }
  return std::nullopt;
}

// Computes a product, and the address that alone uses it, in each of two new blocks.
static void guard(Editor& editor, const Uses& uses, ValueId product, unsigned rows) {
  const Function& source = editor.source();
  const BlockId block = editor.cfg().block_of(product);
  const Use use = uses.of(product)[0];
  const bool has_address =
      uses.count(product) == 1 && use.block == block && source[use.user].op == Op::ptr_add;
  const ValueId result = has_address ? use.user : product;
  if (!std::ranges::count(editor.fn()[block].insts, result)) return;

  const BlockId rest = editor.split_before(block, result);
  Terminator fork{.kind = Terminator::Kind::branch, .line = source[result].line};
  fork.value = editor.emit_with(Op::ult, source[product].operands[0], rows);
  for (unsigned side = 0; side < 2; ++side) {
    const BlockId arm = fork.edges.emplace_back(editor.fn().blocks.add({})).target;
    editor.move_to_end(arm);
    ValueId copy = editor.emit(source[product]);
    if (has_address) copy = editor.emit(Op::ptr_add, kPtr, {source[result].operands[0], copy});
    editor.fn()[arm].terminator = {.kind = Terminator::Kind::jump, .edges = {{rest, {copy}}}};
  }
  editor.fn()[block].terminator = std::move(fork);
  editor.replace(result, editor.fn().add_parameter(rest, source[result].type));
}

PassResult guard_rows(const Function& fn, PassContext& context) {
  Editor editor(fn, context);
  const Uses uses(fn, editor.cfg());
  std::optional<Ranges> ranges;
  const Heat heat(fn, editor.cfg(), context);
  for (const BlockId block : editor.cfg().order()) {
    if (heat.runs(block) < kHotRuns) continue;
    // From the end, so that those still to come stay in the block.
    for (const ValueId id : fn[block].insts | std::views::reverse) {
      const auto rows = rows_indexed_by(fn, uses, context.module.symbols, id);
      if (!rows) continue;
      if (!ranges) ranges.emplace(fn, editor.cfg());
      if (!ranges->at(fn[id].operands[0], block).fits_unsigned(8)) guard(editor, uses, id, *rows);
    }
  }
  return editor.finish();
}

}  // namespace xcc
