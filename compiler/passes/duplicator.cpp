#include "compiler/passes/duplicator.h"

#include <algorithm>

#include "compiler/analysis/cost.h"

namespace xcc {

using namespace ir;

std::optional<unsigned> cost_of_copy(const Function& fn, BlockId block) {
  if (std::ranges::any_of(fn[block].insts, [&](ValueId id) { return fn[id].op == Op::inline_asm; }))
    return std::nullopt;
  return estimated_size(fn, block);
}

BlockId Duplicator::copy(BlockId block) {
  Function& fn = editor_.fn();
  const BlockId twin = editor_.add_copy_of(block);
  fn[twin] = editor_.source()[block];
  for (auto* list : {&fn[twin].parameters, &fn[twin].insts}) {
    for (ValueId& id : *list) {
      const ValueId original = std::exchange(id, fn.values.add(editor_.source()[id]));
      variables_[original].definitions.insert({{block, original}, {twin, id}});
      if (fn[id].op == Op::parameter) editor_.relate_at(twin, original, id);
    }
  }
  return twin;
}

std::map<BlockId, BlockId> Duplicator::copy_trip(const Loop& loop, BlockId next) {
  std::map<BlockId, BlockId> twins;
  for (const BlockId block : loop.blocks) twins[block] = copy(block);
  for (const auto& [block, twin] : twins) {
    for (Edge& edge : editor_.fn()[twin].terminator.edges) {
      if (twins.contains(edge.target))
        edge.target = edge.target == loop.header ? next : twins.at(edge.target);
    }
  }
  return twins;
}

void Duplicator::redirect_entries(const Loops& loops, const std::map<BlockId, BlockId>& copies) {
  for (const BlockId block : editor_.fn().blocks.ids()) {
    for (Edge& edge : editor_.fn()[block].terminator.edges) {
      const auto copy = copies.find(edge.target);
      if (copy != copies.end() &&
          !loops.contains(loops.loop_of(edge.target), editor_.origin(block)))
        edge.target = copy->second;
    }
  }
}

template <class Visit>
static void for_each_use(Function& fn, BlockId block, Visit visit) {
  for (const ValueId id : fn[block].insts) std::ranges::for_each(fn[id].operands, visit);
  for_each_operand(fn[block].terminator, visit);
}

PassResult Duplicator::finish() {
  if (variables_.empty()) return editor_.finish();
  Function& fn = editor_.fn();
  const Cfg cfg(fn);
  // Operands still name the originals. A block that defines a variable reads its own definition.
  for (const BlockId block : cfg.order()) {
    for_each_use(fn, block, [&](ValueId id) {
      const auto found = variables_.find(id);
      if (found != variables_.end() && !found->second.definitions.contains(block))
        found->second.readers.push_back(block);
    });
  }
  // The arguments that joins add are final, so they are kept apart until the others are renamed.
  Function joined{.values = std::move(fn.values), .blocks = fn.blocks};
  for (auto& [original, variable] : variables_) {
    const auto entering = values_on_entry(joined, cfg, editor_.source()[original].type,
                                          variable.definitions, variable.readers);
    for (const auto& [block, value] : entering) editor_.relate_at(block, original, value);
    variable.definitions.insert(entering.begin(), entering.end());
  }
  fn.values = std::move(joined.values);
  for (const BlockId block : cfg.order()) {
    for_each_use(fn, block, [&](ValueId& id) {
      const auto found = variables_.find(id);
      if (found != variables_.end()) id = found->second.definitions.at(block);
    });
    fn[block].parameters = joined[block].parameters;
    for (size_t e = 0; e < fn[block].terminator.edges.size(); ++e) {
      auto& arguments = fn[block].terminator.edges[e].arguments;
      const auto& all = joined[block].terminator.edges[e].arguments;
      arguments.insert(arguments.end(), all.begin() + arguments.size(), all.end());
    }
  }
  return editor_.finish();
}

}  // namespace xcc
