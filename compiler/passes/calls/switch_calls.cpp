// Turns a call through a constant table of functions into a switch over calls of each.
//
//     handlers[kind](e);     =>     switch (kind) { case 0: blink(e); break; default: sample(e); }
//
// Sound because a load outside the table is undefined, and the checker knows what is in it. Runs
// before inlining: once the table has gone, its functions are like any other.
#include <algorithm>
#include <bit>

#include "compiler/analysis/offsets.h"
#include "compiler/analysis/operations.h"
#include "compiler/passes/calls/direct_call.h"
#include "compiler/passes/calls/passes.h"
#include "compiler/passes/editing/emit_sum.h"
#include "compiler/passes/editing/growth.h"
#include "semantics/ir/meaning.h"

namespace xcc {

using namespace ir;

namespace {

constexpr uint32_t kMostEntries = 64, kLargestTable = 1024;

struct Dispatch {
  ValueId call;
  Offset offset;
  std::vector<SymbolId> callees;  // by index
};

// Whether the offset is one index with a limit, and the proof meets that limit in this block.
bool cannot_wrap(const Function& fn, const Cfg& cfg, const Inst& load, const Offset& offset,
                 BlockId block) {
  for (ValueId at = load.pointer(); fn[at].op == Op::ptr_add; at = fn[at].operands[0]) {
    const ValueId distance = fn[at].operands[1];
    if (!fn.known(distance) && (fn[distance].op != Op::mul || cfg.block_of(distance) != block))
      return false;
  }
  return offset.parts.size() == 1 && offset.parts[0].limit != 0 &&
         offset.parts[0].limit <= index_limit(offset.step()) &&
         static_cast<uint32_t>(std::abs(offset.start)) < kLargestTable;
}

// The load must be in the call's block, so that the proof sees both at once.
std::optional<Dispatch> as_dispatch(const Module& module, const Function& fn, const Cfg& cfg,
                                    ValueId call) {
  if (fn[call].op != Op::call_indirect) return std::nullopt;
  const ValueId pointer = fn[call].operands[0];
  const Inst& load = fn[pointer];
  if (load.op != Op::load || load.is_volatile || load.index() ||
      cfg.block_of(pointer) != cfg.block_of(call))
    return std::nullopt;
  Dispatch found{call, offset_of(fn, load.pointer(), load.imm)};
  const Offset& offset = found.offset;
  const unsigned step = offset.step();
  if (fn[offset.root].op != Op::address || step < 2) return std::nullopt;
  const Symbol& table = module.symbols[fn[offset.root].symbol];
  if (!table.is_constant || !table.is_defined ||
      table.size > std::min(step * kMostEntries, kLargestTable))
    return std::nullopt;
  if (!std::has_single_bit(step) && !cannot_wrap(fn, cfg, load, offset, cfg.block_of(call)))
    return std::nullopt;
  for (auto at = static_cast<uint32_t>(floor_remainder(offset.start, step)); at + 2 <= table.size;
       at += step) {
    const auto entry = std::ranges::find(table.relocations, at, &Relocation::offset);
    if (entry == table.relocations.end() || entry->size() != 2 || entry->addend != 0 ||
        !can_call_directly(module, fn, fn[call], entry->target))
      return std::nullopt;
    found.callees.push_back(entry->target);
  }
  return found.callees.empty() ? std::nullopt : std::optional(found);
}

void expand(Editor& editor, BlockId block, const Dispatch& dispatch) {
  Function& fn = editor.fn();
  const Inst call = fn[dispatch.call];
  const BlockId rest = editor.split_before(block, dispatch.call);
  const unsigned step = dispatch.offset.step();
  Terminator choice{.kind = Terminator::Kind::switch_,
                    .value = emit_sum(editor, dispatch.offset.terms(step),
                                      floor_quotient(dispatch.offset.start, step), kI8),
                    .line = call.line};
  std::map<SymbolId, BlockId> arms;
  for (const SymbolId callee : dispatch.callees) {
    BlockId& arm = arms[callee];
    if (!arm) {
      arm = fn.blocks.add(
          {.terminator = {.kind = Terminator::Kind::jump, .edges = {{rest}}, .line = call.line}});
      const ValueId result = fn.append(arm, as_direct_call(call, callee));
      if (call.type != kVoid) fn[arm].terminator.edges[0].arguments.push_back(result);
    }
    choice.cases.push_back(choice.edges.size());
    choice.edges.push_back({arm});
  }
  choice.cases.pop_back();
  fn[block].terminator = std::move(choice);
  editor.replace(dispatch.call, call.type == kVoid ? ValueId{} : fn.add_parameter(rest, call.type));
  editor.open_table(fn[dispatch.offset.root].symbol);
}

}  // namespace

PassResult switch_calls(const Function& fn, PassContext& context) {
  if (!has_operation(fn, Op::call_indirect)) return std::nullopt;
  Editor editor(fn, context);
  for (const BlockId block : editor.cfg().order()) {
    // One in each block, so that the paths between two cuts stay few.
    for (const ValueId id : fn[block].insts) {
      const auto dispatch = as_dispatch(context.module, fn, editor.cfg(), id);
      if (!dispatch) continue;
      const size_t added = dispatch->callees.size() * estimated_size(fn, fn[id]);
      if (Growth::of(context).take_room(added, true)) expand(editor, block, *dispatch);
      break;
    }
  }
  return editor.finish();
}

}  // namespace xcc
