// Turns a jump into a branch on a flag whose value is known, which is a byte shorter.
//
//     lda #1              lda #1
//     jmp done     =>     bne done
//
// Sound because the branch is always taken. A jump through an empty table, which takes no bytes,
// follows it, so that the linker does not take variables to be alive along a way that is none.
// Runs last, since the other passes understand a jump better, and only for size, since a branch to
// another page is a cycle slower.
#include <map>
#include <ranges>

#include "compiler/machine/distances.h"
#include "compiler/machine/passes.h"

namespace xcc::mir {
namespace {

using enum Register;
using Flags = std::map<Register, bool>;  // those that are known

void step(const Inst& inst, const Program& program, Flags& flags) {
  const Registers written = effects_in(program, inst).writes;
  std::erase_if(flags, [&](const auto& flag) { return written.contains(flag.first); });
  if (is(inst, Op::clc) || is(inst, Op::sec)) flags[c] = inst.op == Op::sec;
  if (is(inst, Op::lsr)) flags[n] = false;
  if (inst.mode != Mode::immediate || inst.operand.symbol) return;
  const bool is_negative = (inst.operand.offset & 0x80) != 0;
  const bool is_load = is(inst, Op::lda) || is(inst, Op::ldx) || is(inst, Op::ldy);
  if (is_load || is(inst, is_negative ? Op::ora : Op::and_)) flags[n] = is_negative;
  if (is_load) flags[z] = (inst.operand.offset & 0xFF) == 0;
}

class FlagFinder {
 public:
  FlagFinder(const Function& fn, const Program& program, const FlowGraph& graph)
      : fn_(fn), program_(program), graph_(graph), entering_(graph.blocks.size()) {
    entering_[0].emplace();
    for (bool changed = true; std::exchange(changed, false);) {
      for (const size_t block : std::views::reverse(graph.postorder)) changed |= propagate(block);
    }
  }

  const Flags& at_start(size_t block) const { return entering_[block].value(); }
  Flags at_end(size_t block) const {
    Flags flags = at_start(block);
    for (size_t i = graph_.blocks[block].begin; i < graph_.blocks[block].end; ++i)
      step(fn_.code[i], program_, flags);
    return flags;
  }

 private:
  bool propagate(size_t block) {
    Flags flags = at_end(block);
    const auto& successors = graph_.blocks[block].successors;
    const Inst& last = fn_.code[graph_.blocks[block].end - 1];
    bool changed = false;
    for (size_t k = 0; k < successors.size(); ++k) {
      if (last.mode == Mode::relative) {
        const auto [flag, value] = condition_of(last.op);
        flags[flag] = value == (k == 0);
      }
      std::optional<Flags>& known = entering_[successors[k]];
      changed |= !known;
      if (!known) known = flags;
      changed |= std::erase_if(*known, [&](const auto& fact) {
                   return !flags.contains(fact.first) || flags[fact.first] != fact.second;
                 }) != 0;
    }
    return changed;
  }

  const Function& fn_;
  const Program& program_;
  const FlowGraph& graph_;
  std::vector<std::optional<Flags>> entering_;
};

}  // namespace

Rewritten shorten_jumps(const Function& fn, const Program& program, const Options& /*options*/) {
  if (std::ranges::none_of(fn.code, is_local_jump)) return std::nullopt;
  Editor editor(fn, program);
  const FlowGraph& graph = editor.graph();
  const FlagFinder finder(fn, program, graph);
  const Distances distances(fn, program, graph);
  const Inst dead_end{.kind = Inst::Kind::jump_table,
                      .operand = {.offset = static_cast<int32_t>(fn.jump_tables.size())}};
  for (const size_t block : graph.postorder) {
    const size_t last = graph.blocks[block].end - 1;
    const Inst& jump = fn.code[last];
    if (!is_local_jump(jump) || distances.slack(last, jump.operand.label) < 0) continue;
    const Flags flags = finder.at_end(block);
    if (flags.empty()) continue;
    const auto [flag, value] = *flags.begin();
    editor.replace(
        last, {{.op = branch_on({flag, value}), .mode = Mode::relative, .operand = jump.operand},
               dead_end});
  }
  Rewritten result = editor.finish([&](size_t block, witness::Witness& proof, witness::Cut& cut) {
    for (const auto& [flag, value] : finder.at_start(block)) {
      cut.equations.push_back(
          {proof.reg(witness::Side::target, flag), proof.constant(ir::kI1, value ? 1 : 0)});
    }
  });
  if (result) result->function.jump_tables.emplace_back();
  return result;
}

}  // namespace xcc::mir
