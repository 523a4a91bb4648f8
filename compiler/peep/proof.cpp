#include "compiler/peep/proof.h"

#include <algorithm>

#include "compiler/machine/knowledge.h"
#include "compiler/machine/liveness.h"
#include "compiler/peep/cc65/profile.h"
#include "compiler/peep/cc65/snippet.h"

namespace xcc::peep {
namespace {

using namespace mir;
using witness::Side;

// The models' labels count on from `first_label`, so that no cut names them.
Function with_models(Function fn, const Program& program, uint32_t first_label) {
  fn.label_count = first_label;
  for (const Inst& inst : std::exchange(fn.code, {})) {
    const std::string model =
        is_call(inst) ? model_of(program.symbols[inst.operand.symbol].name) : "";
    if (model.empty()) {
      fn.code.push_back(inst);
      continue;
    }
    std::map<std::string, LabelId> labels;
    for (Item item : parse_snippet(model)) {
      if (item.has_label())
        item.inst.operand.label = labels.try_emplace(item.name, fn.new_label()).first->second;
      fn.code.push_back(item.inst);
    }
    if (inst.op == Op::jmp) fn.code.push_back({.op = Op::rts});
  }
  return fn;
}

// The labels that a jump goes back to, in order.
std::vector<LabelId> loop_heads(const Function& fn) {
  const FlowGraph graph(fn);
  std::set<size_t> heads;
  for (const size_t block : graph.postorder) {
    for (const size_t next : graph.blocks[block].successors) {
      if (next <= block) heads.insert(graph.blocks[next].begin);
    }
  }
  std::vector<LabelId> labels;
  labels.reserve(heads.size());
  for (const size_t position : heads) labels.push_back(fn.code[position].operand.label);
  return labels;
}

// What is live before is equal after, and whatever the register tracker knows holds.
witness::Witness guess(const Program& program, const Function& before, const Function& after,
                       const LabelPairs& pairs) {
  const FlowGraph graph(before);
  const Liveness liveness(before, program, graph);
  const std::map<LabelId, Knowledge> known = knowledge_at_labels(after, program);
  witness::Witness proof;
  for (const auto& [source, target] : pairs) {
    if (!known.contains(target)) continue;
    witness::Cut cut{source.index, target.index};
    known.at(target).state(proof, cut);
    const Liveness::State& live = liveness.before(graph.block_of[source]);
    for (const Register reg : kRegisters) {
      if (live.registers.contains(reg))
        cut.equations.push_back({proof.reg(Side::source, reg), proof.reg(Side::target, reg)});
    }
    for (size_t slot = 0; slot < liveness.slots().size(); ++slot) {
      const Location& byte = liveness.slots()[slot];
      if (!live.slots.contains(slot))
        cut.differing.push_back(
            proof.memory(Side::target, ir::kI8, proof.address(byte.symbol, byte.offset)));
    }
    proof.cuts.push_back(std::move(cut));
  }
  return proof;
}

}  // namespace

verifier::Result prove(verifier::Verifier& checker, Program& program, const Function& before,
                       const Function& after, const witness::Witness& witness) {
  const uint32_t first_label = std::max(before.label_count, after.label_count);
  program.functions[before.symbol] = with_models(before, program, first_label);
  return checker.check(program, with_models(after, program, first_label), witness);
}

verifier::Result ProofSearch::run(Program& program, const Function& before, const Function& after,
                                  const LabelPairs& namesakes) {
  constexpr unsigned kMostWithdrawn = 200;
  const std::vector<LabelId> old_loops = loop_heads(before), new_loops = loop_heads(after);
  LabelPairs named_loops, loops_in_order;
  std::ranges::copy_if(namesakes, std::back_inserter(named_loops), [&](const auto& pair) {
    return std::ranges::count(new_loops, pair.second) != 0;
  });
  for (size_t i = 0; i < std::min(old_loops.size(), new_loops.size()); ++i)
    loops_in_order.emplace_back(old_loops[i], new_loops[i]);

  for (const LabelPairs& pairs : {namesakes, named_loops, loops_in_order}) {
    witness::Witness witness = guess(program, before, after, pairs);
    for (unsigned withdrawn = 0; withdrawn < kMostWithdrawn; ++withdrawn) {
      const verifier::Result result = prove(quick_, program, before, after, witness);
      if (result.verdict == verifier::Verdict::proved) return result;
      if (!result.goal) break;
      std::vector<witness::Equation>& equations = witness.cuts[result.goal->cut].equations;
      equations.erase(equations.begin() + static_cast<ptrdiff_t>(result.goal->index));
    }
  }
  return prove(thorough_, program, before, after, guess(program, before, after, namesakes));
}

}  // namespace xcc::peep
