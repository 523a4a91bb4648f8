// Tidies the control-flow graph: turns a branch that has only one way to go into a jump, leads
// edges past empty blocks, joins a block to its only predecessor, and drops a parameter that always
// equals one other value.
//
// Sound because every path does the same work in the same order. Runs after the passes that fold
// branches or empty blocks, so that later ones see long blocks.
#include <algorithm>
#include <ranges>

#include "compiler/analysis/uses.h"
#include "compiler/passes/control/passes.h"
#include "compiler/passes/editing/fold.h"
#include "compiler/passes/editor.h"

namespace xcc {

using namespace ir;

static void simplify_terminator(Editor& editor, BlockId block) {
  Terminator& end = editor.fn()[block].terminator;
  if (!end.value || end.edges.empty()) return;
  const auto bits = editor.fn().known(end.value);
  if (bits || std::ranges::count(end.edges, end.edges[0]) == std::ssize(end.edges)) {
    take_edge(end, bits ? edge_taken(end, *bits) : 0);
    editor.mark_changed();
  } else if (end.cases.size() == 1) {
    editor.move_to_end(block);
    end.value = editor.emit_with(Op::eq, end.value, std::exchange(end.cases, {})[0]);
    end.kind = Terminator::Kind::branch;
    editor.mark_changed();
  }
}

static bool only_forwards(const Function& fn, const Cfg& cfg, const Uses& uses, BlockId block) {
  const Terminator& end = fn[block].terminator;
  if (!fn[block].insts.empty() || end.kind != Terminator::Kind::jump) return false;
  // A loop keeps its header, even an empty one.
  const auto comes_back = [&](BlockId from) { return cfg.rank(from) >= cfg.rank(block); };
  if (std::ranges::any_of(cfg.predecessors(block), comes_back)) return false;
  return std::ranges::all_of(fn[block].parameters, [&](ValueId id) {
    return std::ranges::all_of(uses.of(id), [&](Use use) { return use.block == block; });
  });
}

// Later blocks go first, so that one step passes a whole chain.
static void skip_empty_blocks(Editor& editor) {
  Function& fn = editor.fn();
  const Uses uses(editor.source(), editor.cfg());
  for (const BlockId block : editor.cfg().order() | std::views::reverse) {
    for (Edge& edge : fn[block].terminator.edges) {
      if (!only_forwards(fn, editor.cfg(), uses, edge.target)) continue;
      const auto& parameters = fn[edge.target].parameters;
      Edge onward = fn[edge.target].terminator.edges[0];
      for (ValueId& argument : onward.arguments) {
        const auto found = std::ranges::find(parameters, argument);
        if (found != parameters.end()) argument = edge.arguments[found - parameters.begin()];
      }
      edge = std::move(onward);
      editor.mark_changed();
    }
    simplify_terminator(editor, block);
  }
}

// What each edge hands to the parameter, with none in place of the parameter itself.
static std::vector<ValueId> arrivals(const Editor& editor, ValueId parameter,
                                     const std::vector<Incoming>& incoming) {
  std::vector<ValueId> values;
  for (const Incoming& source : incoming) {
    const ValueId value = editor.resolve(source.value);
    values.push_back(value == parameter ? ValueId{} : value);
  }
  return values;
}

static void drop_needless_parameters(Editor& editor, const Cfg& cfg) {
  const auto incoming = incoming_values(editor.fn(), cfg);
  for (bool changed = true; std::exchange(changed, false);) {
    for (const BlockId block : cfg.order() | std::views::drop(1)) {
      std::map<std::vector<ValueId>, ValueId> seen;
      for (const ValueId id : editor.fn()[block].parameters) {
        if (editor.resolve(id) != id) continue;
        std::vector<ValueId> values = arrivals(editor, id, incoming[id]);
        ValueId image = seen.emplace(values, id).first->second;
        std::erase(values, ValueId{});
        if (std::ranges::count(values, values[0]) == std::ssize(values)) image = values[0];
        editor.replace(id, image);
        changed |= image != id;
      }
    }
  }
}

static void join_blocks(Editor& editor, const Cfg& cfg) {
  Function& fn = editor.fn();
  for (const BlockId id : cfg.order()) {
    Block& block = fn[id];
    while (block.terminator.kind == Terminator::Kind::jump) {
      const BlockId next = block.terminator.edges[0].target;
      if (cfg.predecessors(next).size() != 1) break;
      block.insts.insert(block.insts.end(), fn[next].insts.begin(), fn[next].insts.end());
      block.terminator = std::exchange(fn[next], {}).terminator;
      editor.mark_changed();
    }
  }
}

PassResult clean_cfg(const Function& fn, PassContext& context) {
  Editor editor(fn, context);
  skip_empty_blocks(editor);
  const Cfg cfg(editor.fn());
  drop_needless_parameters(editor, cfg);
  join_blocks(editor, cfg);
  return editor.finish();
}

}  // namespace xcc
