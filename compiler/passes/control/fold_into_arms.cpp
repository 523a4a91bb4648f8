// Moves an operation from a join into the ways there, if it does nothing on one of them.
//
//     x ^= c ? 0x1B : 0;     =>     if (c) x ^= 0x1B;
//
// Sound because each way computes what the join would have. Runs late, when bytes are bytes.
#include <algorithm>

#include "compiler/analysis/uses.h"
#include "compiler/passes/control/passes.h"
#include "compiler/passes/editor.h"

namespace xcc {

using namespace ir;

// What the operation combines with the parameter, if a zero there would leave that unchanged.
static ValueId other_operand(const Inst& inst, ValueId parameter) {
  const bool commutes = inst.op == Op::add || inst.op == Op::or_ || inst.op == Op::xor_;
  if (!commutes && inst.op != Op::sub) return {};
  if (inst.operands[1] == parameter) return inst.operands[0];
  return commutes ? inst.operands[1] : ValueId{};
}

static void fold_parameter(Editor& editor, const std::vector<Incoming>& ways, ValueId parameter,
                           ValueId user) {
  const Inst inst = editor.source()[user];
  const ValueId other = other_operand(inst, parameter);
  for (const auto& [from, edge, value] : ways) {
    const bool is_idle = editor.source().known(value) == 0;
    const bool forks = editor.source()[from].terminator.edges.size() > 1;
    editor.move_to_end(forks && !is_idle ? editor.split_edge(from, edge) : from);
    const ValueId result = is_idle ? other : editor.emit(inst.op, inst.type, {other, value});
    editor.fn()[editor.block()]
        .terminator.edges[editor.block() == from ? edge : 0]
        .arguments.push_back(result);
  }
  const BlockId join = editor.cfg().block_of(parameter);
  const ValueId joined = editor.fn().add_parameter(join, inst.type);
  editor.add_invariant(
      join, editor.ghost(Op::eq, kI1, {joined, editor.ghost(inst.op, inst.type, inst.operands)}));
  editor.replace(user, joined);
}

PassResult fold_into_arms(const Function& fn, PassContext& context) {
  if (fn.blocks.size() == 1) return std::nullopt;
  Editor editor(fn, context);
  const Cfg& cfg = editor.cfg();
  const Uses uses(fn, cfg);
  const auto incoming = incoming_values(fn, cfg);
  const auto can_fold = [&](ValueId parameter) {
    const BlockId join = cfg.block_of(parameter);
    const ValueId user = uses.count(parameter) == 1 ? uses.of(parameter)[0].user : ValueId{};
    if (!user || cfg.block_of(user) != join || incoming[parameter].size() != 2) return false;
    const ValueId other = other_operand(fn[user], parameter);
    const auto goes_on = [&](const Incoming& way) { return cfg.rank(way.from) < cfg.rank(join); };
    const auto is_zero = [&](const Incoming& way) { return fn.known(way.value) == 0; };
    return other && cfg.block_of(other) != join &&
           std::ranges::all_of(incoming[parameter], goes_on) &&
           std::ranges::any_of(incoming[parameter], is_zero);
  };
  for (const BlockId join : cfg.order()) {
    const auto found = std::ranges::find_if(fn[join].parameters, can_fold);
    if (found != fn[join].parameters.end())
      fold_parameter(editor, incoming[*found], *found, uses.of(*found)[0].user);
  }
  return editor.finish();
}

}  // namespace xcc
