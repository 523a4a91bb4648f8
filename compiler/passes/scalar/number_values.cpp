// Replaces a pure operation by an equal one that dominates it, and a condition by its outcome where
// a dominating branch has tested it.
//
// An i1 lives in a processor flag, and keeping one costs more than computing it again, so it is
// shared only within a block. Sound because a pure operation depends on its operands alone. Runs
// after the passes that emit address arithmetic, and before loads are compared.
#include <algorithm>
#include <ranges>
#include <tuple>

#include "compiler/analysis/operations.h"
#include "compiler/passes/editor.h"
#include "compiler/passes/scalar/passes.h"

namespace xcc {

using namespace ir;

namespace {

// How many earlier equals of a value are tried.
constexpr size_t kMostTried = 16;

class Numbering {
 public:
  explicit Numbering(Editor& editor) : editor_(editor), cfg_(editor.cfg()) {}

  void visit(BlockId block) {
    editor_.rewrite(block, [&](ValueId id) { return number(id); });
    Terminator& end = editor_.fn()[block].terminator;
    if (end.kind != Terminator::Kind::branch) return;
    if (const ValueId known = outcome(end.value)) {
      end.value = known;
      return editor_.mark_changed();
    }
    for (const unsigned edge : {0, 1}) {
      const BlockId target = end.edges[edge].target;
      if (cfg_.predecessors(target).size() == 1) outcomes_.insert({end.value, {target, edge == 0}});
    }
  }

 private:
  ValueId outcome(ValueId condition) {
    for (auto [at, last] = outcomes_.equal_range(condition); at != last; ++at) {
      const auto [region, holds] = at->second;
      if (cfg_.dominates(region, editor_.block())) return editor_.fn().constant(kI1, holds);
    }
    return {};
  }

  ValueId number(ValueId id) {
    const Inst& inst = editor_.fn()[id];
    if (!is_pure(inst.op)) return {};
    std::vector<ValueId> operands = inst.operands;
    if (is_commutative(inst.op) && operands[1] < operands[0]) std::swap(operands[0], operands[1]);
    const bool is_flag = inst.type == kI1;
    auto& equals = equals_[{inst.op, inst.type, inst.imm, inst.symbol, std::move(operands)}];
    for (const ValueId other : equals | std::views::reverse | std::views::take(kMostTried)) {
      const BlockId home = cfg_.block_of(other);
      if (is_flag ? home == editor_.block() : cfg_.dominates(home, editor_.block())) return other;
      if (const ValueId known = outcome(other)) return known;
    }
    equals.push_back(id);
    return {};
  }

  Editor& editor_;
  const Cfg& cfg_;
  std::map<std::tuple<Op, Type, uint64_t, SymbolId, std::vector<ValueId>>, std::vector<ValueId>>
      equals_;
  std::multimap<ValueId, std::pair<BlockId, bool>> outcomes_;
};

}  // namespace

PassResult number_values(const Function& fn, PassContext& context) {
  Editor editor(fn, context);
  Numbering numbering(editor);
  for (const BlockId block : editor.cfg().order()) numbering.visit(block);
  return editor.finish();
}

}  // namespace xcc
