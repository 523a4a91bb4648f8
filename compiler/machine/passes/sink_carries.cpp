// Moves a CLC or SEC that follows a join into the one way in that needs it.
//
//     bcc done             bcc done
//     inc @high            inc @high
//   done:          =>      clc
//     clc                done:
//
// Sound because the branch is taken only with that carry, and nothing between the label and the old
// place reads or writes it. Runs after the peephole, which makes such branches.
#include "compiler/machine/knowledge.h"
#include "compiler/machine/passes.h"

namespace xcc::mir {

// The block's first instruction that has to do with the carry, or else its last.
static size_t first_carry_use(const Function& fn, const FlowGraph::Block& block) {
  size_t i = block.begin;
  for (; i + 1 < block.end; ++i) {
    const Effects effects = effects_of(fn.code[i]);
    if (effects.has_other || (effects.reads | effects.writes).contains(Register::c)) break;
  }
  return i;
}

Rewritten sink_carries(const Function& fn, const Program& program, const Options& /*options*/) {
  Editor editor(fn, program);
  const auto& blocks = editor.graph().blocks;
  const std::vector<size_t> entries = editor.graph().count_entries();
  std::vector<Knowledge> known(blocks.size());
  for (size_t join = 2; join < blocks.size(); ++join) {
    const size_t branch = blocks[join - 2].end - 1, set_up = first_carry_use(fn, blocks[join]);
    const bool matches = (is(fn.code[branch], Op::bcc) && is(fn.code[set_up], Op::clc)) ||
                         (is(fn.code[branch], Op::bcs) && is(fn.code[set_up], Op::sec));
    const Inst& before_join = fn.code[blocks[join].begin - 1];
    const bool has_two_ways_in =
        entries[join] == 2 && falls_through(before_join) && before_join.mode != Mode::relative;
    if (!matches || blocks[join - 2].successors[0] != join || !has_two_ways_in) continue;
    editor.replace(blocks[join].begin, {fn.code[set_up], fn.code[blocks[join].begin]});
    editor.erase(set_up);
    known[join].assume(condition_of(fn.code[branch].op));
  }
  return editor.finish([&](size_t block, witness::Witness& proof, witness::Cut& cut) {
    known[block].state(proof, cut);
  });
}

}  // namespace xcc::mir
